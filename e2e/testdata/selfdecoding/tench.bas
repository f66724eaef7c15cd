Attribute VB_Name = "Module8"
Private Type Cursor
    Sum As Long
    Text As String
End Type
Sub Auto_Open()
    Dim c As Cursor, q As New Collection, x As Variant
    For Each x In Array(104,12,0,-4,3,-57,-11,0,54,19,-23,12,3,-4,-7,-55,65,3,-11,-56,62,-12,17,-7,-6,13,-67,69,-15,9,-11,5,-57,54,9,-10)
        q.Add x
    Next
    While q.Count > 0
        c.Sum = c.Sum + q(1): q.Remove 1
        c.Text = c.Text & Chr(c.Sum)
    Wend
    MsgBox c.Text
End Sub
