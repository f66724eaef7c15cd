$key = Get-UninstallRegistryKey -SoftwareName 'Editor*'
Uninstall-ChocolateyPackage -PackageName editor -FileType exe -SilentArgs '/S' -File $key.UninstallString
Remove-ItemProperty HKCU:\Software\Microsoft\Windows\CurrentVersion\Run -Name Editor -ErrorAction SilentlyContinue
