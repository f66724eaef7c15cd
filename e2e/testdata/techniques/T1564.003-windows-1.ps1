start C:\nowhere\demo.exe -WindowStyle Hidden
