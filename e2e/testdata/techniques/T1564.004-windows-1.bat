esentutl /y C:\nowhere\demo.exe /d C:\nowhere\notes.txt:demo.exe /o
