$b = [IO.File]::ReadAllBytes('C:\nowhere\asm.dll')
[Reflection.Assembly]::Load($b)
