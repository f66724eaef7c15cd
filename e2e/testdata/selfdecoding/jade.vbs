Set m = CreateObject("Scripting.Dictionary")
z = "-t70l26heomb.sw91u3dvrn/gzpi8ykx4jacq5f:"
For i = 1 To Len(z) : m.Add CStr(99 + i), Mid(z, i, 1) : Next
w = Split("107 101 101 126 113 139 123 123 108 131 134 110 126 104 108 112 109 121 124 123 110 134 121 130 108 121 123 133 134 119 108 123 108 122 119")
For i = LBound(w) To UBound(w) : w(i) = m(w(i)) : Next
WScript.Echo Join(w, "")
