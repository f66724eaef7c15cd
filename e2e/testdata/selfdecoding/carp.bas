Attribute VB_Name = "Module2"
Sub Document_Open()
    Dim v, b() As Byte, i%, p%
    v = Array(42,94,42,90,41,19,60,19,118,14,111,2,114,30,123,85,58,72,47,0,109,12,126,21,112,2,45,78,47,93,45,2,103,9,109)
    ReDim b(UBound(v)): p = 66
    For i = 0 To UBound(v)
        b(i) = v(i) Xor p: p = v(i)
    Next
    Debug.Print StrConv(b, vbUnicode)
End Sub
