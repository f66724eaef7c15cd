package command

import (
	"fmt"
	"slices"
	"strings"

	"tribunal/shared/formats/powershell"
	"tribunal/shared/text"
)

// aliases are PowerShell's own, each as ALIAS=CMDLET. Those that are also programs, such as sc and curl, are left out.
const aliases = " iex=invoke-expression iwr=invoke-webrequest irm=invoke-restmethod icm=invoke-command ii=invoke-item saps=start-process start=start-process " +
	"gc=get-content cat=get-content type=get-content ac=add-content clc=clear-content gci=get-childitem dir=get-childitem ls=get-childitem gi=get-item " +
	"ni=new-item si=set-item ri=remove-item rm=remove-item del=remove-item erase=remove-item rd=remove-item rmdir=remove-item cpi=copy-item cp=copy-item " +
	"copy=copy-item mi=move-item mv=move-item move=move-item rni=rename-item ren=rename-item gp=get-itemproperty sp=set-itemproperty rp=remove-itemproperty " +
	"gps=get-process ps=get-process spps=stop-process kill=stop-process gsv=get-service sasv=start-service spsv=stop-service gwmi=get-wmiobject " +
	"gcim=get-ciminstance iwmi=invoke-wmimethod swmi=set-wmiinstance rwmi=remove-wmiobject sls=select-string ipmo=import-module echo=write-output " +
	"write=write-output sleep=start-sleep gcb=get-clipboard scb=set-clipboard etsn=enter-pssession nsn=new-pssession clhy=clear-history tnc=test-netconnection " +
	"%=foreach-object foreach=foreach-object ?=where-object where=where-object select=select-object sal=set-alias nal=set-alias new-alias=set-alias "

func (r *reader) powerShell(source string) value {
	r.ScriptBlocks = append(r.ScriptBlocks, source)
	parsed := powershell.Parse(source)
	out := r.expression(parsed.Block)
	for _, place := range parsed.Unparsed {
		r.Loose = true
		r.at(place.Line)
		r.nested(value{text: source[place.Start:place.End]}, foreign)
	}
	return out
}

// expression reads any piece of PowerShell, and returns its value as far as that is plain.
func (r *reader) expression(node powershell.Node) value {
	if node == nil || !r.descend() {
		return value{}
	}
	defer r.ascend()
	switch n := node.(type) {
	case *powershell.Block:
		for _, param := range n.Params {
			r.assign("$"+text.Lower(param.Name), r.expression(param.Default))
		}
		return r.sequence(slices.Concat(n.Begin, n.Process, n.Statements))
	case *powershell.Function:
		r.functions[Name(n.Name)] = true
		r.expression(n.Body)
		return value{}
	case *powershell.Pipeline:
		return r.pipeline(n)
	case *powershell.Command:
		return r.cmdlet(n, value{})
	case *powershell.Assignment:
		return r.assignment(n)
	case *powershell.ForEach:
		r.assign("$"+text.Lower(n.Variable), r.expression(n.In))
		defer r.repeat()()
		return r.sequence(n.Body)
	case *powershell.Loop:
		defer r.repeat()()
	case *powershell.Literal:
		return value{text: first(n.Word, fmt.Sprint(n.Value))}
	case *powershell.Variable:
		return r.variable(variableKey(n), "$"+n.Name)
	case *powershell.Expandable:
		return joined(r.expressions(n.Parts), "")
	case *powershell.Array:
		return joined(r.expressions(n.Items), " ")
	case *powershell.Group:
		return r.sequence(n.Statements)
	case *powershell.Hash:
		return r.hash(n)
	case *powershell.Operation:
		return r.operation(n)
	case *powershell.Cast:
		return r.cast(n)
	case *powershell.Member:
		return r.member(n)
	}
	return r.expressionsWithin(node)
}

func variableKey(v *powershell.Variable) string {
	return "$" + strings.TrimPrefix(strings.TrimPrefix(v.Name, "script:"), "global:")
}

func (r *reader) expressions(nodes []powershell.Node) []value {
	values := make([]value, len(nodes))
	for i, node := range nodes {
		values[i] = r.expression(node)
	}
	return values
}

func (r *reader) sequence(statements []powershell.Node) value {
	return joined(slices.DeleteFunc(r.expressions(statements), func(v value) bool { return v.text == "" }), " ")
}

func (r *reader) expressionsWithin(node powershell.Node) value {
	out := value{text: computed}
	powershell.Walk(node, func(inner powershell.Node) bool {
		if inner != node {
			out.from = merged(out.from, r.expression(inner).from)
		}
		return inner == node
	})
	return out
}

func (r *reader) pipeline(p *powershell.Pipeline) (out value) {
	for i, element := range p.Elements {
		if i > 0 {
			out.text = first(out.text, computed)
			r.assign("$_", out)
		}
		if command, ok := element.(*powershell.Command); ok {
			out = r.cmdlet(command, out)
		} else {
			out = r.expression(element)
		}
	}
	if len(p.Elements) > 1 {
		delete(r.variables, "$_")
	}
	return out
}

func (r *reader) cmdlet(n *powershell.Command, stdin value) value {
	c := call{program: r.expression(n.Name), stdin: stdin}
	if _, isBlock := n.Name.(*powershell.Block); isBlock {
		return c.program
	}
	if resolved := r.unaliased(c.program.text); resolved != c.program.text {
		c.program.text = resolved
	} else {
		c.written = r.written(n.Name.Place().Start, n.Name.Place().End)
	}
	if strings.EqualFold(c.program.text, "foreach-object") {
		defer r.repeat()()
	}
	for _, argument := range n.Arguments {
		c.args = append(c.args, r.arguments(argument)...)
	}
	if n.Operator == '.' {
		c.program, c.args = value{text: "."}, append([]value{c.program}, c.args...)
	}
	if c.program.text == "set-alias" {
		r.assign("alias "+text.Lower(c.operand(0)), value{text: first(c.option("-value"), c.operand(1))})
	}
	r.at(n.Line)
	out := r.run(c)
	for _, redirection := range n.Redirections {
		if redirection.Target != nil {
			r.write(strings.TrimLeft(redirection.Operator, "123456*"), r.expression(redirection.Target).text, out)
		}
	}
	return out
}

func (r *reader) unaliased(name string) string {
	name = r.variable("alias "+text.Lower(name), name).text
	if _, rest, isAlias := strings.Cut(aliases, " "+text.Lower(name)+"="); isAlias {
		name, _, _ = strings.Cut(rest, " ")
	}
	return name
}

// arguments returns the words that one argument gives a command.
func (r *reader) arguments(node powershell.Node) []value {
	switch n := node.(type) {
	case *powershell.Parameter:
		if n.Value == nil {
			return []value{{text: "-" + n.Name}}
		}
		return []value{{text: "-" + n.Name}, r.expression(n.Value)}
	case *powershell.Variable:
		if n.Splat && r.tables[variableKey(n)] != nil {
			return r.tables[variableKey(n)]
		}
	case *powershell.Block:
		// The commands in a block are their own. Only a filter's words say something of the command that takes it.
		out := r.expression(n)
		if strings.Contains(n.Text, "$_") && !strings.ContainsAny(strings.TrimSpace(n.Text), "\n;|") && isComparison(n.Text) {
			return []value{{n.Text, out.from}}
		}
		return []value{{"{...}", out.from}}
	}
	return []value{r.expression(node)}
}

func isComparison(code string) bool {
	return slices.ContainsFunc(strings.Fields(text.Lower(code)), func(word string) bool { return isOneOf(word, "-eq -ne -like -notlike -match -in -contains") })
}

func (r *reader) assignment(n *powershell.Assignment) value {
	v := r.expression(n.Value)
	r.at(n.Line)
	target := n.Target
	if cast, ok := target.(*powershell.Cast); ok {
		target = cast.Operand
	}
	switch t := target.(type) {
	case *powershell.Variable:
		key := variableKey(t)
		if name, isEnvironment := strings.CutPrefix(t.Name, "env:"); isEnvironment {
			r.setVariable("set", name, v)
			return value{}
		}
		if n.Operator != "=" {
			v = joined([]value{r.variable(key, ""), v}, "")
		}
		if _, isTable := n.Value.(*powershell.Hash); isTable {
			r.tables[key] = r.lastTable
		}
		r.assign(key, v)
	case *powershell.Member:
		r.expression(t.Object)
		r.run(call{program: value{text: "." + r.expression(t.Name).text + "="}, args: []value{v}})
	case *powershell.Index:
		if array, ok := t.Object.(*powershell.Variable); ok {
			held := r.variable(variableKey(array), "")
			r.assign(variableKey(array), value{held.text, merged(held.from, v.from)})
		}
	}
	return value{}
}

// hash keeps a table's entries as parameters too, for the command that is given it with @.
func (r *reader) hash(n *powershell.Hash) value {
	keys, values := r.expressions(n.Keys), r.expressions(n.Values)
	var entries []value
	r.lastTable = nil
	for i := range min(len(keys), len(values)) {
		entries = append(entries, joined([]value{keys[i], values[i]}, "="))
		r.lastTable = append(r.lastTable, value{text: "-" + keys[i].text}, values[i])
	}
	return joined(entries, " ")
}

func (r *reader) operation(n *powershell.Operation) value {
	if items, isList := n.Operands[len(n.Operands)-1].(*powershell.Array); isList && len(n.Operands) == 2 && n.Operators[0] == "f" {
		format, values := r.expression(n.Operands[0]), r.expressions(items.Items)
		return value{formatted(format.text, values), merged(format.from, joined(values, "").from)}
	}
	operands := r.expressions(n.Operands)
	whole := joined(operands, "")
	switch {
	case !slices.ContainsFunc(n.Operators, func(operator string) bool { return operator != "+" }):
		return whole
	case slices.Contains(n.Operators, "bxor"):
		return r.run(call{program: value{text: "-bxor"}, args: operands})
	case isOneOf(n.Operators[0], "match like contains"):
		return r.run(call{program: value{text: "-" + n.Operators[0]}, args: operands})
	case n.Operators[0] == "f":
		return value{formatted(operands[0].text, operands[1:]), whole.from}
	case isOneOf(n.Operators[0], "replace join"):
		return joined(operands, " ")
	}
	return value{computed, whole.from}
}

func typeName(written string) string { return strings.TrimPrefix(text.Lower(written), "system.") }

func (r *reader) cast(n *powershell.Cast) value {
	if n.Operand == nil {
		return value{text: typeName(n.Type)}
	}
	v := r.expression(n.Operand)
	if isOneOf(typeName(n.Type), "adsi adsisearcher") {
		return r.run(call{program: value{text: typeName(n.Type)}, args: []value{v}})
	}
	return v
}

// member reads a .NET call as a command named type::method, or as one named .method whose first argument is the object.
func (r *reader) member(n *powershell.Member) value {
	object, name := r.expression(n.Object), text.Lower(r.expression(n.Name).text)
	if !n.Called && !n.Static {
		if isOneOf(name, "fullname path content") {
			return object
		}
		return value{object.text + "." + name, object.from}
	}
	arguments := r.expressions(n.Arguments)
	r.at(n.Line)
	switch {
	case n.Static && name == "new":
		return r.run(call{program: value{text: "new-object"}, args: append([]value{object}, arguments...)})
	case n.Static:
		out := r.run(call{program: value{object.text + "::" + name, object.from}, args: arguments})
		if object.text == "microsoft.win32.registry" && !n.Called {
			out.text = map[string]string{"localmachine": "HKLM", "currentuser": "HKCU", "classesroot": "HKCR", "users": "HKU"}[name]
		}
		return out
	case isOneOf(name, "trim tostring tolower toupper"):
		return object
	}
	return r.run(call{program: value{text: "." + name}, args: append([]value{object}, arguments...)})
}
