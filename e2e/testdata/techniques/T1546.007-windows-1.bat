netsh add helper C:\nowhere\helper.dll
