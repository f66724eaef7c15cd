$credential = Get-Credential
Get-NetAdapter | Set-DnsClientServerAddress -ServerAddresses 192.0.2.10
Add-Computer -DomainName corp.example -Credential $credential
Add-LocalGroupMember -Group 'Remote Desktop Users' -Member 'CORP\Developers'
Restart-Computer
