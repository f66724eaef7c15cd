"%ProgramFiles%\Windows Defender\MpCmdRun.exe" -DownloadFile -url https://example.org/absent -path C:\nowhere\a.dat
