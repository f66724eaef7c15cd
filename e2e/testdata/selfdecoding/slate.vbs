g = "hr   xe   g   :s   e   tk   a/   /   /l   .   te   me   m   /a   o   pr   pn   a   et   r   s/   ld  "
i = 0
Do
  o = o & Mid(g, (i * 23) Mod 101 + 1, 1)
  i = i + 1
Loop Until i = 101
CreateObject("WScript.Shell").Popup Trim(o)
