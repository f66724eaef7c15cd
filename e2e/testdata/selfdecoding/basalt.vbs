Const A = "210-x.wocsv69kna/ud7il3qh5y:8rmbefj4zgtp"
Const B = "abcdefghijklmnopqrstuvwxyz0123456789:/.-"
t = "o77adzggxq29a6xtnuwg92uvxug12d267gxk-"
Do While Len(t) > 0
  r = r & Mid(B, InStr(A, Left(t, 1)), 1)
  t = Mid(t, 2)
Loop
MsgBox r
