Set-ItemProperty HKLM:\SOFTWARE\Microsoft\Windows\CurrentVersion\RunOnce -Name Continue -Value 'powershell.exe -File C:\build\second-stage.ps1'
Restart-Computer -Force
