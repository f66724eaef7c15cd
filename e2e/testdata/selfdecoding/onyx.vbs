Option Explicit
Function Pw(ByVal b, ByVal e, n)
  Dim r : r = 1
  While e > 0
    If e Mod 2 = 1 Then r = (r * b) Mod n
    b = (b * b) Mod n : e = e \ 2
  Wend
  Pw = r
End Function
Dim c, t
For Each c In Array(91,129,129,18,80,20,31,31,62,120,59,21,18,4,62,84,45,49,38,31,21,59,49,68,62,49,31,45,33,121,120,31,62,33,100)
  t = t & Chr(Pw(c, 103, 143))
Next
WScript.Echo t
