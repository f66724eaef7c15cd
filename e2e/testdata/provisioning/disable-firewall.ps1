Write-Output 'The lab network has its own firewall'
Set-NetFirewallProfile -Profile Domain,Public,Private -Enabled False
