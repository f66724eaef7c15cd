package powershell

import (
	"slices"
	"strings"

	"tribunal/shared/code/effect"
	"tribunal/shared/code/interpret"
	"tribunal/shared/code/interpret/clr"
	"tribunal/shared/code/interpret/com"
)

// cmdlet runs the model of a cmdlet, and reports whether there is one.
func (in *interpreter) cmdlet(name string, c *call, out *output) bool {
	name = strings.ToLower(name)
	return in.pipelineCmdlet(name, c, out) || in.languageCmdlet(name, c, out) || in.dataCmdlet(name, c, out) || in.hostCmdlet(name, c, out)
}

func (in *interpreter) languageCmdlet(name string, c *call, out *output) bool {
	switch name {
	case "invoke-expression":
		if code := c.take("command"); code != nil {
			c.input = []value{code}
		}
		for _, code := range c.input {
			in.evaluate("Invoke-Expression", in.text(code), out)
		}
	case "invoke-command", "start-job", "start-threadjob", "measure-command":
		b, isBlock := c.take("scriptblock", "expression").(*block)
		if _, isRemote := c.find("computername", "session"); isRemote || !isBlock {
			return false
		}
		in.invoke(b, &call{positional: in.enumerate(c.take("argumentlist", "args")), sameScope: name == "measure-command"}, out)
	case "set-alias", "new-alias":
		alias := interpret.Text(c.take("name"))
		in.aliases[strings.ToLower(alias)] = interpret.Text(in.text(c.take("value")))
	case "get-alias":
		*out = append(*out, in.commandNamed(interpret.Text(c.take("name")), builtInAliases))
	case "get-command":
		*out = append(*out, in.commandNamed(interpret.Text(c.take("name")), cmdletNames+builtInAliases))
	case "set-variable", "new-variable":
		target := strings.ToLower(interpret.Text(c.take("name")))
		if scope, _ := c.find("scope"); scope != nil && !strings.EqualFold(interpret.Text(scope), "local") {
			target = "global:" + target
		}
		in.store(target, c.takeOrInput("value"))
	case "get-variable", "variable":
		found := in.variableNamed(interpret.Text(c.take("name")))
		if c.has("valueonly") {
			found = in.property(found, "value")
		}
		*out = append(*out, found)
	case "data":
		if b, is := c.positional.At(1).(*block); is {
			in.store(strings.ToLower(c.positional.Text(0)), in.valueOf(b, &call{}))
		}
	case "new-object":
		*out = append(*out, in.newObject(c))
	case "add-member":
		in.addMember(c, out)
	case "add-type":
		for _, word := range c.words {
			in.declared = interpret.Text(in.Concat(in.declared, strings.ToLower(interpret.Text(word))))
		}
		return false
	case "start-sleep":
		pause, inMilliseconds := c.find("milliseconds", "ms")
		if !inMilliseconds {
			pause = in.arithmetic('*', c.take("seconds"), int64(1000))
		}
		in.Do(effect.Calls, "Start-Sleep", pause)
	case "remove-variable", "set-strictmode", "export-modulemember", "clear-host":
	default:
		return in.driveCmdlet(name, c, out)
	}
	return true
}

// driveCmdlet models the item cmdlets on variable:, env:, alias: and function:.
func (in *interpreter) driveCmdlet(name string, c *call, out *output) bool {
	peek := *c
	drive, item, _ := strings.Cut(strings.ToLower(interpret.Text(peek.take("path", "literalpath"))), ":")
	if !slices.Contains([]string{"variable", "env", "alias", "function"}, drive) {
		return false
	}
	item = strings.TrimLeft(item, `\/`)
	switch name {
	case "set-item", "new-item", "set-content":
		if given, has := peek.find("name"); has {
			item = strings.ToLower(interpret.Text(given))
		}
		in.store(drive+":"+item, peek.takeOrInput("value"))
	case "get-content":
		in.emit(in.load(drive+":"+item), out)
	case "get-item", "get-childitem", "item", "childitem":
		switch drive {
		case "variable":
			*out = append(*out, in.variableNamed(item))
		case "alias":
			*out = append(*out, in.commandNamed(item, builtInAliases))
		default:
			*out = append(*out, &reference{item, &variable{Cell: &interpret.Cell{Value: in.load(drive + ":" + item)}}})
		}
	default:
		return false
	}
	return true
}

func (in *interpreter) newObject(c *call) value {
	if progID, isCOM := c.find("comobject"); isCOM {
		return com.New(in.Machine, progID)
	}
	kind := interpret.Text(c.take("typename"))
	given := c.take("argumentlist", "args")
	a := args(in.enumerate(given))
	if _, isBytes := given.(*interpret.Bytes); isBytes {
		a = args{given}
	}
	var made value
	if own := in.classes[strings.ToLower(kind)]; own != nil {
		made = own.construct(a)
	} else {
		made = clr.New(in.Machine, kind, a)
	}
	properties, _ := c.find("property")
	if table, is := properties.(*interpret.Map); is {
		return in.fill(made, table)
	}
	return made
}

func (in *interpreter) addMember(c *call, out *output) {
	object, given := c.find("inputobject")
	if !given {
		object = collapse(c.input)
	}
	kind, _ := c.find("membertype", "type")
	if slices.Contains([]string{"noteproperty", "scriptmethod", "scriptproperty"}, strings.ToLower(c.positional.Text(0))) {
		kind = c.take()
	}
	name := interpret.Text(c.take("name", "notepropertyname"))
	member := c.take("value", "notepropertyvalue")
	if b, is := member.(*block); is && strings.EqualFold(interpret.Text(kind), "scriptproperty") {
		member = getter{b}
	}
	clr.Set(in.Machine, object, name, member)
	if c.has("passthru") {
		*out = append(*out, object)
	}
}
