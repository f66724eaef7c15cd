$winlogon = 'HKLM:\SOFTWARE\Microsoft\Windows NT\CurrentVersion\Winlogon'
Set-ItemProperty $winlogon AutoAdminLogon 1
Set-ItemProperty $winlogon DefaultUserName builder
Set-ItemProperty $winlogon DefaultPassword $env:BUILD_PASSWORD
