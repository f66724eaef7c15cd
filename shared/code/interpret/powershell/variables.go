package powershell

import (
	"slices"
	"strings"

	"tribunal/shared/code/interpret"
)

type variable struct {
	*interpret.Cell
	name string
	// kind is the type that the variable was declared with.
	kind string
}

type scope struct {
	outer  *scope
	byName map[string]*variable
	// inOrder keeps the output the same from run to run.
	inOrder []*variable
}

func (in *interpreter) find(name string) *variable {
	s, name := in.scopeOf(name)
	for hops := 0; s != nil; s, hops = s.outer, hops+1 {
		if v := s.byName[name]; v != nil {
			in.Step(hops / 4)
			return v
		}
	}
	return nil
}

// scopeOf takes a prefix such as "script:" off a name.
func (in *interpreter) scopeOf(name string) (*scope, string) {
	prefix, bare, has := strings.Cut(name, ":")
	switch {
	case !has:
	case prefix == "global" || prefix == "script":
		return in.global, bare
	case prefix == "local" || prefix == "private" || prefix == "using" || prefix == "variable":
		return in.scope, bare
	}
	return in.scope, name
}

// own returns the variable that an assignment to a name writes.
func (in *interpreter) own(name string) *variable {
	s, name := in.scopeOf(name)
	v := s.byName[name]
	if v == nil {
		in.Alloc(64)
		v = &variable{Cell: &interpret.Cell{}, name: name}
		if s.byName == nil {
			s.byName = map[string]*variable{}
		}
		s.byName[name] = v
		s.inOrder = append(s.inOrder, v)
	}
	return v
}

// define sets a variable that ends with its call or its round, such as a parameter.
func (in *interpreter) define(name string, v value) { in.own(name).Value = v }

func (in *interpreter) store(name string, v value) {
	drive, bare, _ := strings.Cut(name, ":")
	switch {
	case name == "null":
		in.Saw(v)
	case drive == "env" && bare != "":
		in.SetEnvironment(bare, in.text(v))
	case drive == "alias" && bare != "":
		in.aliases[bare] = interpret.Text(v)
	case drive == "function" && bare != "":
		if b, is := in.compile("function:", v).(*block); is {
			in.functions[bare] = b
		}
	default:
		target := in.own(name)
		if target.kind != "" {
			v = in.cast(target.kind, v)
		}
		in.Assign(target.Cell, v)
	}
}

// fixed are the variables that PowerShell sets alike everywhere. Scripts pick letters from their names and values.
func fixed() ([]string, []value) {
	return []string{"ShellId", "PSHOME", "VerbosePreference", "DebugPreference", "ErrorActionPreference", "WarningPreference", "ConfirmPreference", "MaximumDriveCount", "?"},
		[]value{"Microsoft.PowerShell", `C:\Windows\System32\WindowsPowerShell\v1.0`, "SilentlyContinue", "SilentlyContinue", "Continue", "Continue", "High", int64(4096), true}
}

const ofTheMachine = " host pid pwd profile error lastexitcode psversiontable myinvocation psboundparameters pscmdlet psculture psuiculture " +
	"psedition iswindows islinux ismacos iscoreclr args input _ this psdefaultparametervalues stacktrace outputencoding "

func (in *interpreter) load(name string) value {
	switch name {
	case "true":
		return true
	case "false":
		return false
	case "null":
		return nil
	case "psitem":
		name = "_"
	}
	if v := in.find(name); v != nil && (v.Value != nil || !in.unsure) {
		return v.Value
	}
	drive, bare, _ := strings.Cut(name, ":")
	switch drive {
	case "env":
		return in.Environment(bare)
	case "function":
		if b := in.functions[bare]; b != nil {
			return b
		}
	case "executioncontext":
		return &engine{Bag: interpret.Bag{Name: "ExecutionContext"}, in: in}
	case "pscommandpath":
		return unknown{Text: interpret.OwnPath}
	case "psscriptroot":
		return unknown{Text: "%SCRIPTFOLDER%"}
	case "home":
		return unknown{Text: "%USERPROFILE%"}
	}
	names, values := fixed()
	if at := slices.IndexFunc(names, func(known string) bool { return strings.EqualFold(known, name) }); at >= 0 {
		return values[at]
	}
	if in.unsure || bare != "" && drive != "script" && drive != "global" || strings.Contains(ofTheMachine, " "+name+" ") {
		return unknown{Name: "$" + name}
	}
	return nil
}

func (in *interpreter) sawVariables(s *scope) {
	for _, v := range s.inOrder {
		if l, isList := v.Value.(*list); isList {
			in.sawOutput(l.Items)
		} else {
			in.Saw(v.Value)
		}
	}
}

// reference is what [ref] and Get-Variable give.
type reference struct {
	name   string
	target *variable
}

func (*reference) Class() string { return "PSVariable" }

func (r *reference) Set(m *interpret.Machine, _ string, v value) { m.Assign(r.target.Cell, v) }

func (r *reference) Call(_ *interpret.Machine, member string, _ args) (value, bool) {
	if member == "name" {
		return r.name, true
	}
	return r.target.Value, member == "value"
}

// variableNamed finds a variable by a name that may hold wildcards.
func (in *interpreter) variableNamed(pattern string) value {
	pattern = strings.ToLower(strings.TrimLeft(pattern, `\/`))
	if v := in.find(pattern); v != nil {
		return &reference{pattern, v}
	}
	names, _ := fixed()
	names = append(names, "ExecutionContext")
	for s := in.scope; s != nil; s = s.outer {
		for _, v := range s.inOrder {
			names = append(names, v.name)
		}
	}
	for _, name := range names {
		if in.Wildcard(name, pattern, true) {
			return &reference{name, &variable{Cell: &interpret.Cell{Value: in.load(strings.ToLower(name))}}}
		}
	}
	return unknown{}
}
