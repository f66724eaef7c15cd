Attribute VB_Name = "Module4"
Function Pears(Beets)
    Pears = Chr(Beets - 17)
End Function
Function Nuts(Milk)
    Do
        Oat = Oat + Pears(Left(Milk, 3))
        Milk = Right(Milk, Len(Milk) - 3)
    Loop While Len(Milk) > 0
    Nuts = Oat
End Function
Sub AutoOpen()
    w = "121133133129132075064064118137114126129125118063128131120064126114131124118131064118118125064118127117"
    MsgBox Nuts(w)
End Sub
