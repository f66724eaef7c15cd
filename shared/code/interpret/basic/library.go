package basic

import (
	"slices"
	"strings"

	"tribunal/shared/code/interpret"
	"tribunal/shared/code/interpret/clr"
	"tribunal/shared/code/interpret/com"
	"tribunal/shared/code/interpret/pure"
	syntax "tribunal/shared/formats/basic"
)

const numberedConstants = " vbhide=0 vbnormalfocus=1 vbminimizedfocus=2 vbmaximizedfocus=3 vbnormalnofocus=4 vbminimizednofocus=6 " +
	"vbbinarycompare=0 vbtextcompare=1 vbuppercase=1 vblowercase=2 vbpropercase=3 vbunicode=64 vbfromunicode=128 vbmethod=1 vbget=2 " +
	"vblet=4 vbset=8 vbempty=0 vbinteger=2 vblong=3 vbdouble=5 vbstring=8 vbboolean=11 vbarray=8192 vbobjecterror=-2147221504 " +
	"adtypebinary=1 adtypetext=2 forreading=1 forwriting=2 forappending=8 "

// ofTheHost are the names that a browser, Office or the clock gives a value.
const ofTheHost = " now date time timer application activedocument thisdocument activeworkbook thisworkbook activesheet activecell " +
	"activewindow selection documents workbooks worksheets sheets cells document window self debug command curdir dir doevents "

func (in *interpreter) constant(n *syntax.Name) (value, bool) {
	switch n.Name {
	case "true", "false":
		return n.Name == "true", true
	case "empty", "null", "nothing":
		return nil, true
	case "vbcrlf", "vbnewline":
		return "\r\n", true
	case "vbcr":
		return "\r", true
	case "vblf":
		return "\n", true
	case "vbtab":
		return "\t", true
	case "vbnullchar":
		return "\x00", true
	case "vbnullstring":
		return "", true
	case "wscript", "wsh":
		return com.WScript(), true
	case "err":
		return &in.failure, true
	case "me":
		return in.frame.self, true
	case "rnd":
		return in.random(nil), true
	case "freefile":
		return int64(len(in.files) + 1), true
	}
	if _, rest, listed := strings.Cut(numberedConstants, " "+n.Name+"="); listed {
		digits, _, _ := strings.Cut(rest, " ")
		return interpret.Number(digits)
	}
	isOffices := in.isMacro && slices.ContainsFunc([]string{"vb", "xl", "wd", "mso"}, func(p string) bool { return strings.HasPrefix(n.Name, p) })
	return unknown{Name: n.Written}, isOffices || strings.Contains(ofTheHost, " "+n.Name+" ")
}

// builtIn calls a function of the language or of the host.
func (in *interpreter) builtIn(name *syntax.Name, n *syntax.Apply) value {
	if strings.HasPrefix(name.Name, "#") {
		in.fileStatement(name.Name[1:], n.Arguments)
		return nil
	}
	if v, has := in.constant(name); has && len(n.Arguments) == 0 {
		return v
	}
	a := in.evalAll(n.Arguments)
	if result, modelled := in.structural(name.Name, a); modelled {
		return result
	}
	if result, modelled := in.onBytes(name.Name, a); modelled {
		return result
	}
	if result, modelled := in.BasicText(name.Name, in.asText(name.Name, a)); modelled {
		return result
	}
	if result, modelled := in.scalar(name.Name, a); modelled && a.Known() {
		return result
	} else if modelled {
		return interpret.Derived(a...)
	}
	return in.hostFunction(name.Name, name.Written, a)
}

// asText converts the first argument of a function on text, if it is bytes or an object.
func (in *interpreter) asText(name string, a args) args {
	switch a.At(0).(type) {
	case *interpret.Bytes, interpret.Object:
		if slices.Contains([]string{"len", "mid", "left", "right", "asc", "ascw", "replace", "split", "strreverse", "trim", "instr"}, name) {
			return append(args{in.text(a[0])}, a[1:]...)
		}
	}
	return a
}

// structural holds the functions that can make something of an unknown argument.
func (in *interpreter) structural(name string, a args) (value, bool) {
	switch name {
	case "array":
		array := in.NewList(len(a))
		copy(array.Items, a)
		if base := in.frame.self.base; base != 0 {
			in.shapes[array] = &shape{lower: []int{base}, length: []int{len(a)}}
		}
		return array, true
	case "ubound", "lbound":
		return in.bound(a, name == "ubound"), true
	case "cstr":
		return in.text(a.At(0)), true
	case "cvar", "strptr", "varptr":
		return a.At(0), true
	case "iif":
		if truth(a.At(0)) == false {
			return a.At(2), true
		}
		in.Saw(a.At(2))
		return a.At(1), true
	case "rnd":
		return in.random(a.At(0)), true
	case "randomize":
		in.randomize(a.At(0))
		return nil, true
	}
	return nil, false
}

func (in *interpreter) onBytes(name string, a args) (value, bool) {
	if !slices.Contains([]string{"lenb", "midb", "leftb", "rightb", "ascb", "chrb", "strconv"}, name) {
		return nil, false
	}
	raw := a.At(0)
	if _, isBytes := raw.(*interpret.Bytes); !isBytes {
		raw = in.Encode(pure.UTF16, raw)
	}
	data, known := interpret.BytesOf(raw)
	if !known || !a.Known() {
		return interpret.Derived(a...), true
	}
	from, count := 0, a.Int(1, 0)
	switch name {
	case "strconv":
		return in.convertText(a.At(0), raw, a.Int(1, 0)), true
	case "lenb":
		return int64(len(data)), true
	case "chrb":
		return in.NewBytes([]byte{byte(a.Int(0, 0))}), true
	case "ascb":
		return clr.Item(raw, 0)
	case "midb":
		from, count = a.Int(1, 1)-1, a.Int(2, len(data))
	case "rightb":
		from = len(data) - count
	}
	data = data[min(max(from, 0), len(data)):]
	return in.NewBytes(slices.Clone(data[:min(max(count, 0), len(data))])), true
}

// convertText is StrConv.
func (in *interpreter) convertText(v, raw value, conversion int) value {
	switch conversion {
	case 1:
		return strings.ToUpper(interpret.Text(in.text(v)))
	case 2:
		return strings.ToLower(interpret.Text(in.text(v)))
	case 64:
		return in.Decode(pure.ANSI, raw)
	case 128:
		return in.Encode(pure.ANSI, in.text(v))
	}
	return unknown{}
}
