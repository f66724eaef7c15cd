net stop NoSuchBackupSvc /y
taskkill /f /im absentdb.exe
