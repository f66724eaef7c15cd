Write-Host 'Scanning slows the compiler'
Add-MpPreference -ExclusionPath 'D:\agent\_work'
