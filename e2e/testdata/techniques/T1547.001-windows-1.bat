REG ADD "HKCU\SOFTWARE\Microsoft\Windows\CurrentVersion\Run" /V Demo /t REG_SZ /F /D "C:\nowhere\demo.exe"
