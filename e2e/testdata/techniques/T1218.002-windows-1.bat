control.exe %TEMP%\absent\panel.cpl
