$msi = "$env:TEMP\7z-x64.msi"
(New-Object System.Net.WebClient).DownloadFile('https://downloads.example.org/7z-x64.msi', $msi)
Start-Process msiexec.exe -ArgumentList "/i $msi /qn /norestart" -Wait
Remove-Item $msi
