C:\Windows\Microsoft.NET\Framework64\v4.0.30319\csc.exe /out:%TEMP%\d.exe C:\nowhere\d.cs
