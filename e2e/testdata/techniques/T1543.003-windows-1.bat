sc.exe create NoSvc binPath= "C:\nowhere\svc.exe" start= auto
sc.exe start NoSvc
