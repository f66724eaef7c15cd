$k = 'HKCU:\Software\Microsoft\Windows NT\CurrentVersion\Winlogon'
sp $k Shell 'explorer.exe, C:\nowhere\demo.exe' -Force
