(gi C:\nowhere\demo.exe).LastWriteTime = '01/02/2011 03:04'
