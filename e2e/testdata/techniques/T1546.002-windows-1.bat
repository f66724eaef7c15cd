reg add "HKCU\Control Panel\Desktop" /v SCRNSAVE.EXE /d C:\nowhere\demo.scr /f
