[Net.ServicePointManager]::SecurityProtocol = [Net.SecurityProtocolType]::Tls12
Invoke-WebRequest -Uri https://downloads.example.org/python-3.12.1-amd64.exe -OutFile C:\Windows\Temp\python.exe
Start-Process C:\Windows\Temp\python.exe -ArgumentList '/quiet InstallAllUsers=1 PrependPath=1' -Wait
