forfiles /p C:\Windows\System32 /m where.exe /c C:\nowhere\demo.exe
