package basic

import (
	"strings"
	"testing"

	"tribunal/shared/code/interpret"
)

// programs each leave a text in r, by the rules of the language's reference. A "|" between spaces is a line break.
var programs = [][2]string{
	{`r = 7 \ 2 & " " & -7 Mod 3 & " " & 2 ^ 3 & " " & -2 ^ 2 & " " & 7 / 2 & " " & CInt(2.5) & CInt(3.5)`, "3 -1 8 -4 3.5 24"},
	{`r = &HFFFF & " " & &HFFFF& & " " & (5 Xor 3) & (Not 5) & (True + 1) & ("1" + "2") & ("1" + 2) & Hex(255) & CLng("&H" & "41")`, "-1 65535 6-60123FF65"},
	{`r = Mid("abcdef", 2, 3) & Right("abc", 1) & InStr(2, "abab", "a") & InStrRev("abab", "a") & StrReverse("xy") & String(2, 65) & "a""b"`, `bcdc33yxAAa"b`},
	{`r = Join(Split("a,b,c", ",", 2), "/") & Replace("aXa", "x", "-", 1, -1, 1) & Chr(128) & Asc(Chr(150)) & Unescape("%41%u0042")`, "a/b,ca-a€150AB"},
	{`For i = 5 To 1 Step -2: r = r & i: Next: For Each x In Array("a", "b"): r = r & x: Next`, "531ab"},
	{`Do | i = i + 1 | If i > 2 Then Exit Do Else r = r & i | Loop | While i > 0: i = i - 1: Wend | Do: i = i + 5: Loop Until i > 9 | r = r & i`, "1210"},
	{`For i = 1 To 5 | Select Case i | Case 1, 2: r = r & "a" | Case 3 To 4: r = r & "b" | Case Else: r = r & "c" | End Select | Next`, "aabbc"},
	{`If 0 Then | r = 1 | ElseIf 1 Then | r = 2 | Else | r = 3 | End If`, "2"},
	{`Sub Swap(a, b): t = a: a = b: b = t: End Sub | Dim s(1) | s(0) = "x": s(1) = "y" | Swap s(0), s(1) | p = 1: q = 2 | Swap (p), q | r = Join(s, "") & p & q`, "yx11"},
	{`Function F(n) | If n = 0 Then F = "" Else F = F(n - 1) & n | End Function | r = F(3)`, "123"},
	{`Dim a(1, 2) | a(1, 2) = "z" | ReDim b(0) | b(0) = 1 | ReDim Preserve b(2) | c = b | c(0) = 2 | r = a(1, 2) & UBound(a, 2) & b(0) & UBound(b)`, "z212"},
	{`Class K | Private v | Private Sub Class_Initialize: v = "i": End Sub | Public Property Let P(x): v = v & x: End Property | ` +
		`Public Default Function G(n): G = v & n: End Function | End Class | Set o = New K | With o | .P = "p" | End With | r = o(1) & o.G(2)`, "ip1ip2"},
	{`Execute "Function G(): G = 4: End Function" | ExecuteGlobal("x = " & "5") | Set f = GetRef("G") | r = Eval("x + 1") & f()`, "64"},
	{`Set d = CreateObject("Scripting.Dictionary") | d.Add "a", 1 | d("b") = 2 | For Each k In d.Keys: r = r & k & d.Item(k): Next | r = r & d.Exists("c")`, "a1b2False"},
	{`Set x = New RegExp | x.Pattern = "(\d)(\d)": x.Global = True | For Each m In x.Execute("12 34"): r = r & m.SubMatches(1) & m: Next | r = r & x.Replace("a12", "$2")`, "212434a2"},
	{`Set n = CreateObject("Msxml2.DOMDocument").createElement("b") | n.dataType = "bin.base64": n.Text = "aGk=" | b = n.nodeTypedValue | ` +
		`For i = 1 To LenB(b): r = r & Chr(AscB(MidB(b, i, 1))): Next | With CreateObject("ADODB.Stream") | .Type = 1: .Open: .Write b | ` +
		`.Position = 0: .Type = 2: .Charset = "utf-8" | r = r & .ReadText | End With`, "hihi"},
	{`Dim b() As Byte, s As String, n As Long | b = StrConv("ab", vbFromUnicode) | b(0) = b(0) Xor 32 | s = StrConv(b, vbUnicode) | ` +
		`Mid$(s, 2, 1) = "Z" | n = 7 / 2 | r = s & n & VBA.Strings.Chr$(33) & Val("12abc")`, "AZ4!12"},
	{`Function F() | On Error GoTo H | x = 1 / 0 | F = "no" | Exit Function | H: | F = Err.Number | End Function | r = F`, "11"},
	{`Function F() | A: | i = i + 1 | GoSub S | If i < 3 Then GoTo A | Exit Function | S: | F = F & i | Return | End Function | r = F()`, "123"},
	{`Private Type T | k As Long | v(1 To 2) As String | End Type | Enum E | A = 2 | B | End Enum | Dim t As T | t.v(2) = "x" | t.k = B | r = t.v(2) & t.k & LBound(t.v)`, "x31"},
	{`Function F(a, Optional b = "d", ParamArray c()) | Static n As Long | n = n + 1 | F = a & b & UBound(c) & n | End Function | r = F(1) & F(b:=2, a:=3) & F(1, 2, 3, 4)`, "1d-1132-121213"},
	{`Dim c As New Collection | c.Add "a" | c.Add "b", "k" | r = c(1) & c("k") & c.Count & _ | IIf("a1" Like "a#", "y", "n") ' comment`, "ab2y"},
	{`Open "f" For Output As #1 | Print #1, "one"; | Print #1, "two" | Close #1 | Open "f" For Input As #2 | Line Input #2, r`, "onetwo"},
	{`r = Int(Rnd * 10000000)`, "7055475"},
}

func TestProgramsGiveWhatTheReferenceSays(t *testing.T) {
	for _, program := range programs {
		in := run("Dim r\n" + strings.ReplaceAll(program[0], " | ", "\n"))
		if got := interpret.Text(in.global.variables.byName["r"].Value); got != program[1] || in.Fault != nil || in.Unevaluated != nil {
			t.Errorf("%s\n got %s (%v %v)\nwant %s", program[0], got, in.Fault, in.Unevaluated, program[1])
		}
	}
}

func FuzzInterpret(f *testing.F) {
	for _, program := range programs {
		f.Add(strings.ReplaceAll(program[0], " | ", "\n"))
	}
	f.Fuzz(func(t *testing.T, source string) {
		if fault := run(source).Fault; fault != nil {
			t.Fatal(fault)
		}
	})
}
