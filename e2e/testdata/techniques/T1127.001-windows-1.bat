%windir%\Microsoft.NET\Framework\v4.0.30319\MSBuild.exe %TEMP%\absent\inline.csproj
