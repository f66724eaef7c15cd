q = "dphjhdhidcgphigngohmhhdcgphihggphmhadchkgphcddhihbgnhahmgfhidcdcchgogngjgjhfdpdnhchfhofiddgjgnhegphoeoek"
For p = Len(q) - 1 To 1 Step -2
  v = (Asc(Mid(q, p, 1)) - 97) * 16 + Asc(Mid(q, p + 1, 1)) - 97
  e = e + Chr(v Xor 29)
Next
eXeCuTe e
