gcb | Out-File Q:\nowhere\c.txt
