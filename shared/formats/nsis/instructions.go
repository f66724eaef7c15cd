package nsis

// operation names an instruction, and has a letter for each of its operands: s is a string, v a variable that it sets,
// j a place to jump to, i a number, h a hive of the registry, and - one that is not shown.
type operation struct{ name, operands string }

// The operations that the reader acts on.
const (
	opCreateDirectory = 11
	opFile            = 20
	opPushPop         = 31
	opExec            = 41
	opWriteReg        = 51
)

// operations are in the order of the standard builds. Those past the list differ from build to build.
var operations = [...]operation{
	{"Invalid", ""}, {"Return", ""}, {"Goto", "j"}, {"Abort", "s"}, {"Quit", ""}, {"Call", "j"}, {"DetailPrint", "s"}, {"Sleep", "s"},
	{"BringToFront", ""}, {"SetDetailsView", ""}, {"SetFileAttributes", "si"}, {"CreateDirectory", "s"}, {"IfFileExists", "sjj"},
	{"SetFlag", "is"}, {"IfFlag", "jji"}, {"GetFlag", "vi"}, {"Rename", "ss"}, {"GetFullPathName", "sv"}, {"SearchPath", "vs"},
	{"GetTempFileName", "vs"}, {"File", "-s"}, {"Delete", "s"}, {"MessageBox", "-s-j-j"}, {"RMDir", "s"}, {"StrLen", "vs"},
	{"StrCpy", "vsss"}, {"StrCmp", "ssjj"}, {"ReadEnvStr", "vs"}, {"IntCmp", "ssjjj"}, {"IntOp", "vssi"}, {"IntFmt", "vss"},
	{"Push", "s"}, {"FindWindow", "vssss"}, {"SendMessage", "vssss"}, {"IsWindow", "sjj"}, {"GetDlgItem", "vss"}, {"SetCtlColors", "s"},
	{"SetImage", ""}, {"CreateFont", "vsss"}, {"ShowWindow", "ss"}, {"ExecShell", "sssi"}, {"Exec", "sv"}, {"GetFileTime", "vvs"},
	{"GetDLLVersion", "vvs"}, {"RegDLL", "ss"}, {"CreateShortcut", "ssss"}, {"CopyFiles", "ss"}, {"Reboot", ""}, {"WriteINIStr", "ssss"},
	{"ReadINIStr", "vsss"}, {"DeleteReg", "-hss"}, {"WriteReg", "hsss"}, {"ReadReg", "vhss"}, {"EnumReg", "vhss"}, {"FileClose", "v"},
	{"FileOpen", "v--s"}, {"FileWrite", "vs"}, {"FileRead", "vv"}, {"FileSeek", "vvs"}, {"FindClose", "v"}, {"FindNext", "vv"},
	{"FindFirst", "vvs"}, {"WriteUninstaller", "s"},
}

// instruction is an entry of the script.
type instruction struct {
	code     uint32
	operands [6]int32
}

// operation tells apart the commands that share a code.
func (in instruction) operation() operation {
	const binaryValue = 3
	switch {
	case in.code >= uint32(len(operations)):
		return operation{}
	case in.code == opCreateDirectory && in.operands[1] != 0:
		return operation{"SetOutPath", "s"}
	case in.code == opPushPop && in.operands[2] != 0:
		return operation{"Exch", ""}
	case in.code == opPushPop && in.operands[1] != 0:
		return operation{"Pop", "v"}
	case in.code == opExec && in.operands[2] != 0:
		return operation{"ExecWait", "sv"}
	case in.code == opExec:
		return operation{"Exec", "s"}
	case in.code == opWriteReg && in.operands[4] == binaryValue:
		return operation{"WriteRegBin", "hss"}
	}
	return operations[in.code]
}

func hiveName(hive int32) string {
	names := [...]string{"HKCR", "HKCU", "HKLM", "HKU", "HKPD", "HKCC", "HKDD"}
	if index := int(hive & 0xf); hive < 0 && index < len(names) {
		return names[index]
	}
	return "SHCTX"
}
