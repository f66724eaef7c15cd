C:\Windows\Microsoft.NET\Framework\v4.0.30319\regasm.exe /U C:\nowhere\asm.dll
