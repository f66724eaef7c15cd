pcalua -a C:\nowhere\demo.exe
