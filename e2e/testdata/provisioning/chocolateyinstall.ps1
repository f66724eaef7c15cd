$ErrorActionPreference = 'Stop'
$packageArgs = @{
  packageName = 'editor'
  fileType = 'exe'
  url = 'https://downloads.example.org/editor-2.1.exe'
  silentArgs = '/VERYSILENT /NORESTART'
}
Get-Process editor -ErrorAction SilentlyContinue | Stop-Process -Force
Install-ChocolateyPackage @packageArgs
