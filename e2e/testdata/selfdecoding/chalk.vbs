Class Rg
  Private v
  Private Sub Class_Initialize()
    v = CLng(19)
  End Sub
  Public Function Nx()
    v = (v * 141 + 28) Mod 1021
    Nx = v And 255
  End Function
End Class
Set g = New Rg
For Each b In Array(241,6,37,104,181,106,98,140,159,76,198,247,93,12,144,128,23,22,75,19,19,127,158,19,92,112,176,160,206,192,177,6,11,88,163,166)
  u = u & Chr(b Xor g.Nx())
Next
WScript.Echo u
