Attribute VB_Name = "Module7"
Function Un(t As String) As String
    Const AB As String = "S927UMumcn3fIwQJzF0oVltbOjTECZ/5qLRaNArkGiY8eXHKD4Pxd6Bhp+1syWvg"
    Dim acc As Long, bits As Long, i As Long
    For i = 1 To Len(t)
        acc = acc * 64 + InStr(AB, Mid$(t, i, 1)) - 1
        bits = bits + 6
        If bits >= 8 Then
            bits = bits - 8
            Un = Un & Chr$(acc \ (2 ^ bits))
            acc = acc Mod (2 ^ bits)
        End If
    Next
End Function
Sub AutoExec()
    MsgBox Un( _
        "TmFdCmI1fPWA/uMXCu4AfrWPjPWXObn8jbcKCrWLOBqKjt+N")
End Sub
