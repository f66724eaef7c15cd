& "$env:windir\Microsoft.NET\Framework64\v4.0.30319\InstallUtil.exe" /logfile= /LogToConsole=false /U C:\nowhere\lib.dll
