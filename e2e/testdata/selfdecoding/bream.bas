Attribute VB_Name = "Module1"
Private Function Dx(ByVal h As String, ByVal k As String) As String
    Dim i As Long
    For i = 1 To Len(h) \ 2
        Dx = Dx & Chr$(Val("&H" & Mid$(h, 2 * i - 1, 2)) Xor Asc(Mid$(k, (i - 1) Mod Len(k) + 1, 1)))
    Next i
End Function
Sub AutoOpen()
    MsgBox Dx("241110171648634a011f041f3c0901490a002b4a0906171929174b0517172d084b020b16", "Ledger")
End Sub
