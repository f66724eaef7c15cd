package pcode

import (
	"strconv"
	"strings"
	"sync"
)

// operation says how an instruction is stored and written.
//
// Its operands are letters: n is a name, c a count of arguments, w a word, d a double word, and v some bytes behind their length.
// In its form, # is the name. From right to left, $ takes a value off the stack, @ the arguments, + one more than those, and * all.
type operation struct {
	operands, form string
	isStatement    bool
}

// table has the instructions of 64-bit VBA 7: number, operands, and = for a value or ! for a statement.
// Those that are missing have no operands and write nothing.
const table = `0 - =$ Imp $;1 - =$ Eqv $;2 - =$ Xor $;3 - =$ Or $;4 - =$ And $;5 - =$ = $;6 - =$ <> $;7 - =$ <= $;8 - =$ >= $;9 - =$ < $
10 - =$ > $;11 - =$ + $;12 - =$ - $;13 - =$ Mod $;14 - =$ \ $;15 - =$ * $;16 - =$ / $;17 - =$ & $;18 - =$ Like $;19 - =$ ^ $;20 - =$ Is $
21 - =Not $;22 - =-$;23 - =Abs($);24 - =Fix($);25 - =Int($);26 - =Sgn($);27 - =Len($);28 - =LenB($);29 - =($)
31 n =#;32 n =#;33 n =$.#;34 n =$!#;35 c =$(@);36 nc =#(@);37 nc =$.#(@);38 nc =$!#(@)
39 n !# = $;40 n !$.# = $;41 n !$!# = $;42 c !$(@) = $;43 nc !#(@) = $;44 nc !$.#(@) = $;45 nc !$!#(@) = $
46 n !Set # = $;47 n !Set $.# = $;48 n !Set $!# = $;49 c !Set $(@) = $;50 nc !Set #(@) = $;51 nc !Set $.#(@) = $;52 nc !Set $!#(@) = $
53 n =.#;54 n =!#;55 nc =.#(@);56 nc =!#(@);57 n !.# = $;58 n !!# = $;59 nc !.#(@) = $;60 nc !!#(@) = $
61 n !Set .# = $;62 n !Set !# = $;63 nc !Set .#(@) = $;64 nc !Set !#(@) = $;65 nc !# @;66 nc !$.# @;67 nc !.# @;68 nc =#(@)
69 - !Debug.Assert $;70 w =;73 n =AddressOf #;74 n =AddressOf $.#;75 - =$;76 - =$ To $;77 - =Is > $;78 - =Is < $;79 - =Is >= $
80 - =Is <= $;81 - =Is <> $;82 - =Is = $;83 - !Case Else;84 - !Case *;85 w !Circle *;86 c !Close @;87 - !Close;89 - =CVErr($);90 d =;91 - =Debug
92 ww !Rem;95 - !Do;96 - !DoEvents;97 - !Do Until $;98 - !Do While $;99 - !Else;100 - !Else;101 - !ElseIf $ Then;102 w !ElseIf $ Then
103 - !End;105 - !End Function;106 - !End If;107 - !End If;109 - !End Property;110 - !End Select;111 - !End Sub;112 - !End Type;113 - !End With
114 c !Erase @;115 - !Error $;116 d !Rem;117 nc !RaiseEvent #(@);118 nc !RaiseEvent $.#(@);119 nc !RaiseEvent .#(@)
120 - !Exit Do;121 - !Exit For;122 - !Exit Function;123 - !Exit Property;124 - !Exit Sub;132 - =InStr($, $);133 - =InStr($, $, $)
134 - =InStr($, $, $, $);135 - =InStrB($, $);136 - =InStrB($, $, $);137 - =InStrB($, $, $, $);138 c =LBound(+);141 - =StrComp($, $)
142 - =StrComp($, $, $);143 - =String($, $);144 - =String($, $);145 c =UBound(+);146 - !For $ = $ To $;147 - !For Each $ In $
148 w !For Each $ In $;149 - !For $ = $ To $ Step $;150 d =;151 d =;152 - !Get *;153 n !GoSub #;154 n !GoTo #;155 - !If $ Then;156 - !If $ Then
157 w =TypeOf $ Is Object;158 w !If $ Then;159 wwww !Rem;161 - !Input *;163 n !#:;165 w !Line *;166 v =;167 - !Line Input *;168 n !#:
169 wwww =;170 wwww =;171 - =Empty;172 w =;173 ww =;174 wwww =;175 w =;176 ww =;177 wwww =;178 - =Nothing;179 w =;180 ww =;181 wwww =;182 ww =
183 wwww =;185 v =;187 - !Lock *;188 - !Loop;189 - !Loop Until $;190 - !Loop While $;191 - !LSet $ = $;192 - =Me;193 - =Me
194 ncd !ReDim $.#(*);195 ncd !ReDim .#(*);196 ncd !ReDim $.#(*);197 ncd !ReDim .#(*);198 - !Mid($, $, $) = $;199 - !MidB($, $, $) = $
200 - !Name $ As $;201 w =New Object;202 - !Next;203 - !Next $;204 n !On Error GoTo #;205 v !On $ GoSub;206 v !On $ GoTo
207 w !Open $ For Binary As $ Len = $;208 - !Option Explicit;210 - =ByVal $;211 - =Empty;212 n =#:=$;215 - !Print *;217 - !Print *;219 - !Print *
225 w !PSet *;226 - !Put *;227 wv !Rem;228 ncd !ReDim #(*);229 ncd !ReDim #(*);230 v !Rem;231 v !Rem;232 n !Resume #;233 - !Return
234 - !RSet $ = $;235 w !Scale *;236 - !Seek *;237 - !Select Case $;238 w =;241 ww =;242 - !Stop;243 d !Type T;244 - !Unlock *;245 d =
246 - !Wend;247 - !While $;248 - !With $;251 n !Const # = $;252 - !Rem If $;253 - !Rem Else;254 - !Rem ElseIf $;255 - !Rem End If
261 n !# = $;262 - !End Enum`

const lastOperation = 262

var operations = sync.OnceValue(func() (all [lastOperation + 1]operation) {
	for entry := range strings.FieldsFuncSeq(table, func(r rune) bool { return r == ';' || r == '\n' }) {
		parts := strings.SplitN(entry, " ", 3)
		number, _ := strconv.Atoi(parts[0])
		all[number] = operation{strings.Trim(parts[1], "-"), parts[2][1:], parts[2][0] == '!'}
	}
	return all
})

// widened numbers an instruction of 32-bit Office as 64-bit Office does, which has three more literals.
func widened(number int) int {
	switch {
	case number <= 173:
		return number
	case number <= 175:
		return number + 1
	case number <= 178:
		return number + 2
	}
	return number + 3
}

// keywords are those that can stand where a name does, by their number.
var keywords = [1 << 8]string{
	2: "Abs", 3: "Access", 5: "Alias", 8: "Append", 9: "Array", 11: "Assert", 12: "B", 13: "Base", 14: "BF", 15: "Binary", 29: "ChDir", 33: "Close",
	34: "Compare", 38: "CurDir", 39: "CurDir", 41: "CVDate", 44: "Database", 45: "Date", 46: "Date", 63: "Dir", 64: "Dir", 66: "DoEvents", 72: "End",
	77: "Error", 78: "Error", 82: "F", 86: "Format", 87: "Format", 88: "FreeFile", 91: "Get", 100: "Input", 101: "Input", 110: "Left", 116: "Line",
	118: "Load", 125: "Mid", 126: "Mid", 127: "MidB", 128: "MidB", 130: "Module", 131: "Name", 133: "Next", 137: "Object", 139: "Open", 143: "Output",
	146: "Print", 151: "Put", 154: "Randomize", 155: "Read", 160: "RGB", 163: "Seek", 164: "Select", 171: "Step", 174: "String", 175: "String",
	178: "Text", 182: "Type", 185: "Unload", 192: "Width", 194: "Write",
}

// conversions are the functions that coerce a value, by the type that they give.
var conversions = [1 << 6]string{0: "CVar", 2: "CInt", 3: "CLng", 4: "CSng", 5: "CDbl", 6: "CCur", 7: "CDate", 8: "CStr", 11: "CBool", 17: "CByte"}
