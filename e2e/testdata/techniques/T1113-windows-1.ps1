Add-Type -A System.Drawing
$b = New-Object Drawing.Bitmap 800,600
[Drawing.Graphics]::FromImage($b).CopyFromScreen(0,0,0,0,$b.Size)
$b.Save('Q:\nowhere\s.png')
