package powershell

import (
	"strings"

	"tribunal/shared/code/interpret"
)

// engine is $ExecutionContext with its parts, and also a [PowerShell] to which scripts are added.
type engine struct {
	interpret.Bag
	in      *interpreter
	pending []value
}

func (e *engine) Call(_ *interpret.Machine, member string, a args) (value, bool) {
	var out output
	switch member {
	case "invokecommand", "sessionstate", "psvariable":
		return e, true
	case "addscript":
		e.pending = append(e.pending, e.in.compile("PowerShell.AddScript", a.At(0)))
		return e, true
	case "newscriptblock":
		return e.in.compile("NewScriptBlock", a.At(0)), true
	case "invokescript":
		e.in.evaluate("InvokeScript", a.At(0), &out)
	case "invoke", "begininvoke":
		pending := e.pending
		e.pending = nil
		for _, code := range pending {
			e.in.evaluate("PowerShell.Invoke", code, &out)
		}
	case "expandstring":
		e.in.evaluate("ExpandString", e.in.Concat(e.in.Concat("@\"\n", a.At(0)), "\n\"@"), &out)
	case "getcommand", "getcmdlet", "getcmdlets", "getcommandname", "getcommands":
		return e.in.commandNamed(a.Text(0), cmdletNames), true
	case "getvalue":
		return e.in.load(strings.ToLower(a.Text(0))), true
	default:
		return nil, false
	}
	return collapse(out), true
}
