SyncAppvPublishingServer.vbs "n; Start-Process C:\nowhere\demo.exe"
