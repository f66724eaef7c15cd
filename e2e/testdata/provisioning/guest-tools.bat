if not exist C:\Windows\Temp\tools.exe (
  powershell -Command "(New-Object System.Net.WebClient).DownloadFile('http://mirror.example.org/guest-tools.exe', 'C:\Windows\Temp\tools.exe')" <NUL
)
certutil -addstore -f TrustedPublisher A:\vendor.cer
start /wait C:\Windows\Temp\tools.exe /S /v"/qn REBOOT=R"
del C:\Windows\Temp\tools.exe
