Get-NetTCPConnection | ? State -eq Established
