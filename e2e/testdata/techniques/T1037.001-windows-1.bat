reg add HKCU\Environment /v UserInitMprLogonScript /d C:\nowhere\logon.bat /f
