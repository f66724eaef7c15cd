copy %windir%\System32\cmd.exe Q:\nowhere\svchost.exe
Q:\nowhere\svchost.exe /c echo ok
