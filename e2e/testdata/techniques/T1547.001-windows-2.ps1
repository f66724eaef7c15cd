$d = [Environment]::GetFolderPath('Startup')
cpi C:\nowhere\demo.vbs -Dest $d
