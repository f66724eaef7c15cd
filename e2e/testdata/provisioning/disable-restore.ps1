Write-Host 'Restore points only make the image larger'
Disable-ComputerRestore -Drive 'C:\'
powercfg /hibernate off
