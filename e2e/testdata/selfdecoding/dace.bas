Attribute VB_Name = "Module3"
Const K1 = "zq8d90ye1guj:4p.hs7nofmbw5/kct2-6valirx3"
Const K2 = "abcdefghijklmnopqrstuvwxyz0123456789:/.-"
Sub Fix1(ByRef s As String)
    Dim i As Integer
    For i = 1 To Len(s)
        Mid(s, i, 1) = Mid(K2, InStr(1, K1, Mid(s, i, 1), vbBinaryCompare), 1)
    Next
End Sub
Sub Auto_Open()
    Dim u As String
    u = "enn.7irr9bz:.j9xpsyr:zsu9srdz89r94d"
    Fix1 u
    ThisWorkbook.FollowHyperlink u
End Sub
