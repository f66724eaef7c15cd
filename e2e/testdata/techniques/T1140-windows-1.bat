certutil.exe -decode C:\nowhere\in.txt C:\nowhere\out.exe
