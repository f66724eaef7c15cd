reg add "HKLM\SOFTWARE\Microsoft\Windows NT\CurrentVersion\Image File Execution Options\absent.exe" /v Debugger /d C:\nowhere\demo.exe /f
