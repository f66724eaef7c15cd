RUNDLL32.EXE pcwutl.dll,LaunchApplication C:\nowhere\demo.exe
