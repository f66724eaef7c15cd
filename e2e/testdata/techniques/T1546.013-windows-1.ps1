ac $PROFILE 'Start-Process C:\nowhere\demo.exe'
