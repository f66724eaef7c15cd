Function Dc(h, k)
  For i = 0 To Len(h) \ 2 - 1
    Dc = Dc & Chr(CInt("&H" & Mid(h, i * 2 + 1, 2)) Xor Asc(Mid(k, (i Mod Len(k)) + 1, 1)))
  Next
End Function
Execute Dc("30260f1e0e051842221604034757041813051f56485a091406181c00025b031e005a010d151e091e48140b0d1310430909114e", "gull")
