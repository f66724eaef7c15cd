Dism.exe /Online /Cleanup-Image /StartComponentCleanup /ResetBase
Remove-Item C:\Windows\Temp\* -Recurse -Force -ErrorAction SilentlyContinue
Remove-Item C:\Windows\Prefetch\* -Force -ErrorAction SilentlyContinue
wevtutil el | ForEach-Object { wevtutil cl $_ }
