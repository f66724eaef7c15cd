package basic

import (
	"strings"

	"tribunal/shared/code/effect"
	"tribunal/shared/code/interpret"
	"tribunal/shared/code/interpret/com"
	"tribunal/shared/code/interpret/pure"
	syntax "tribunal/shared/formats/basic"
)

// hostFunction holds the functions that reach beyond the code's own values.
func (in *interpreter) hostFunction(name, written string, a args) value {
	switch name {
	case "execute":
		return in.evaluate("Execute", a.At(0))
	case "executeglobal":
		return in.evaluate("ExecuteGlobal", a.At(0))
	case "eval":
		return in.evaluate("Eval", a.At(0))
	case "executeexcel4macro":
		in.Evaluate("ExecuteExcel4Macro", "", a.At(0), false)
		return interpret.Derived(a...)
	case "createobject":
		return com.New(in.Machine, in.text(a.At(0)))
	case "getobject":
		if a.Text(0) == "" {
			return com.New(in.Machine, a.At(1))
		}
		return com.GetObject(in.Machine, a.At(0))
	case "getref":
		if proc, has := in.procedureNamed(strings.ToLower(a.Text(0))); has {
			return &reference{procedure: proc}
		}
	case "callbyname":
		return in.callByName(a)
	case "run":
		return in.run(a)
	case "shell":
		return in.Start("Shell", in.text(a.At(0)), a.Int(1, 1) == 0)
	case "macscript":
		in.Evaluate("MacScript", "", a.At(0), false)
		return unknown{}
	case "environ":
		return in.Environment(a.Text(0))
	case "kill", "rmdir":
		return in.Do(effect.Deletes, "Kill", a.At(0))
	case "filecopy":
		in.CopyFile("FileCopy", a.At(0), a.At(1))
		return nil
	case "msgbox", "inputbox":
		in.Saw(&list{Items: a})
		return unknown{}
	case "input":
		return in.readFile(a.At(1))
	}
	return in.Opaque(written, nil, a)
}

func (in *interpreter) callByName(a args) value {
	const let, set = 4, 8
	rest := a[min(3, len(a)):]
	if how := a.Int(2, 1); how == let || how == set {
		com.Set(in.Machine, a.At(0), a.Text(1), nil, rest.At(0))
		return nil
	}
	return in.member(a.At(0), a.Text(1), rest)
}

// openFile is what the Open statement gives a number.
type openFile struct {
	path   value
	reader value
}

const viaOpen = "Open"

func (in *interpreter) readFile(number value) value {
	if f := in.files[interpret.Text(number)]; f != nil {
		return in.ReadText(viaOpen, f.path)
	}
	return unknown{}
}

func (in *interpreter) fileStatement(keyword string, nodes []syntax.Expression) {
	a := in.evalAll(nodes)
	f := in.files[a.Text(0)]
	if f == nil {
		f = &openFile{path: unknown{}}
	}
	switch keyword {
	case "open":
		in.Alloc(256)
		in.files[a.Text(0)] = &openFile{a.At(1), com.NewTextFile(viaOpen, a.At(1))}
		if a.At(2) == "output" {
			in.WriteFile(viaOpen, a.At(1), "", false)
		}
	case "print", "write":
		in.WriteFile(viaOpen, f.path, in.Join(a[min(1, len(a)):], ""), true)
	case "put":
		content := a.At(2)
		if n, isNumber := content.(int64); isNumber {
			content = &interpret.Bytes{Data: []byte{byte(n)}}
		} else if _, isText := content.(string); isText {
			content = in.Encode(pure.ANSI, content)
		}
		in.WriteFile(viaOpen, f.path, content, true)
	case "line", "input":
		for _, target := range nodes[min(1, len(nodes)):] {
			in.assign(target, com.Call(in.Machine, f.reader, "ReadLine", nil))
		}
	case "get":
		if len(nodes) == 3 {
			in.assign(nodes[2], in.ReadFile(viaOpen, f.path))
		}
	}
}
