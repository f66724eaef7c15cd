takeown /f C:\nowhere /r
icacls C:\nowhere /grant Everyone:F /T
