package powershell

import (
	"slices"
	"strings"

	"tribunal/shared/code/effect"
	"tribunal/shared/code/interpret"
	"tribunal/shared/code/interpret/clr"
	syntax "tribunal/shared/formats/powershell"
)

// builtInAliases are Windows PowerShell's, for the cmdlets that matter here.
const builtInAliases = " iex=Invoke-Expression icm=Invoke-Command iwr=Invoke-WebRequest irm=Invoke-RestMethod wget=Invoke-WebRequest " +
	"curl=Invoke-WebRequest ii=Invoke-Item saps=Start-Process start=Start-Process sajb=Start-Job rcjb=Receive-Job wjb=Wait-Job " +
	"%=ForEach-Object foreach=ForEach-Object ?=Where-Object where=Where-Object select=Select-Object sort=Sort-Object " +
	"measure=Measure-Object tee=Tee-Object echo=Write-Output write=Write-Output sleep=Start-Sleep sal=Set-Alias nal=New-Alias " +
	"gal=Get-Alias gcm=Get-Command sv=Set-Variable set=Set-Variable nv=New-Variable gv=Get-Variable rv=Remove-Variable " +
	"gi=Get-Item gci=Get-ChildItem ls=Get-ChildItem dir=Get-ChildItem si=Set-Item ni=New-Item mkdir=New-Item md=New-Item " +
	"gc=Get-Content cat=Get-Content type=Get-Content sc=Set-Content ac=Add-Content cp=Copy-Item copy=Copy-Item cpi=Copy-Item " +
	"mv=Move-Item move=Move-Item mi=Move-Item rm=Remove-Item del=Remove-Item ri=Remove-Item erase=Remove-Item rd=Remove-Item " +
	"rmdir=Remove-Item sp=Set-ItemProperty gp=Get-ItemProperty gpv=Get-ItemPropertyValue rp=Remove-ItemProperty kill=Stop-Process " +
	"spps=Stop-Process spsv=Stop-Service ps=Get-Process gps=Get-Process gsv=Get-Service gwmi=Get-WmiObject iwmi=Invoke-WmiMethod " +
	"gcim=Get-CimInstance ipmo=Import-Module cd=Set-Location sl=Set-Location chdir=Set-Location pushd=Push-Location " +
	"popd=Pop-Location pwd=Get-Location gl=Get-Location cls=Clear-Host clear=Clear-Host gm=Get-Member sls=Select-String " +
	"ft=Format-Table fl=Format-List group=Group-Object oh=Out-Host "

// cmdletNames are those that scripts look up with wildcards, written like the aliases.
const cmdletNames = " Invoke-Expression=Invoke-Expression New-Object=New-Object Invoke-WebRequest=Invoke-WebRequest " +
	"Invoke-RestMethod=Invoke-RestMethod Invoke-Command=Invoke-Command Start-Process=Start-Process Write-Host=Write-Host " +
	"Write-Output=Write-Output ForEach-Object=ForEach-Object Set-Alias=Set-Alias Get-Variable=Get-Variable Set-Variable=Set-Variable "

// switches are the cmdlets' parameters that take no value.
const switches = " force recurse wait passthru raw nonewline append usebasicparsing asplaintext valueonly descending unique nonewwindow " +
	"asbytestream verbose debug whatif confirm sum average compress noenumerate asjob nonewscope " +
	"usedefaultcredentials skipcertificatecheck asynchronous noclobber keep ashashtable resolve leaf parent allmatches "

// commandNamed is Get-Command and Get-Alias.
func (in *interpreter) commandNamed(pattern, table string) value {
	for entry := range strings.FieldsSeq(table) {
		if name, target, _ := strings.Cut(entry, "="); in.Wildcard(name, pattern, true) && name != "?" {
			return &commandInfo{interpret.Bag{Name: name}, target}
		}
	}
	if b := in.functions[strings.ToLower(pattern)]; b != nil {
		return b
	}
	return unknown{Text: pattern}
}

type commandInfo struct {
	interpret.Bag
	target string
}

func (c *commandInfo) String() string { return c.Name }

func (c *commandInfo) Call(_ *interpret.Machine, member string, _ args) (value, bool) {
	if member == "name" {
		return c.Name, true
	}
	return c.target, member == "definition" || member == "resolvedcommand" || member == "resolvedcommandname"
}

func (in *interpreter) pipeline(n *syntax.Pipeline, out *output) {
	var flowing output
	for i, element := range n.Elements {
		var next output
		if command, is := element.(*syntax.Command); is {
			in.command(command, &call{input: flowing, isPiped: i > 0}, &next)
		} else {
			in.emit(in.eval(element), &next)
		}
		flowing = next
	}
	*out = append(*out, flowing...)
}

func (in *interpreter) command(n *syntax.Command, c *call, out *output) {
	in.Step(4)
	target := in.eval(n.Name)
	if l, isList := target.(*list); isList && len(l.Items) == 1 {
		target = l.Items[0]
	}
	b, _ := target.(*block)
	name := ""
	if b == nil {
		name = in.resolve(interpret.Text(in.text(target)))
		b = in.functions[strings.ToLower(name)]
		if strings.HasPrefix(strings.ToLower(name), "microsoft.powershell.") {
			name = name[strings.LastIndex(name, `\`)+1:]
		}
	}
	in.gather(n.Arguments, b, c)
	c.sameScope = n.Operator == '.'
	if b == nil {
		in.Weigh(c.words)
	}
	if b != nil {
		in.invoke(b, c, out)
	} else if interpret.IsUnknown(target) || !in.cmdlet(name, c, out) {
		*out = append(*out, in.external(interpret.Like(name, target), c))
	}
	for _, named := range c.named {
		if named.name == "outvariable" || named.name == "ov" {
			in.store(strings.ToLower(interpret.Text(named.value)), clr.New(in.Machine, "ArrayList", args{&list{Items: *out}}))
		}
	}
	for _, redirection := range n.Redirections {
		if redirection.Target != nil && strings.IndexByte(">1*", redirection.Operator[0]) >= 0 {
			if path := in.eval(redirection.Target); path != nil {
				in.WriteFile("a redirection", path, in.lines(collapse(*out)), strings.HasSuffix(redirection.Operator, ">>"))
			}
			*out = nil
		}
	}
}

// resolve follows aliases.
func (in *interpreter) resolve(name string) string {
	in.Scan(len(name))
	for range 8 {
		target, isAlias := in.aliases[strings.ToLower(name)]
		if !isAlias {
			break
		}
		name = target
	}
	lower := strings.ToLower(name)
	if _, rest, isAlias := strings.Cut(builtInAliases, " "+lower+"="); isAlias && !strings.Contains(name, " ") {
		name, _, _ = strings.Cut(rest, " ")
	}
	return name
}

// gather evaluates a command's arguments. The callee is nil unless it is the script's own.
func (in *interpreter) gather(nodes []syntax.Node, callee *block, c *call) {
	for i := 0; i < len(nodes); i++ {
		parameter, isParameter := nodes[i].(*syntax.Parameter)
		if !isParameter {
			in.gatherValue(nodes[i], c)
			continue
		}
		named := argument{name: strings.ToLower(parameter.Name), value: true}
		c.words = append(c.words, "-"+parameter.Name)
		if parameter.Value != nil {
			named.value = in.eval(parameter.Value)
			c.words[len(c.words)-1] = in.Concat("-"+parameter.Name+":", in.text(named.value))
		} else if i+1 < len(nodes) && takesValue(named.name, nodes[i+1], callee) {
			i++
			named.value = in.eval(nodes[i])
			c.words = append(c.words, named.value)
		}
		c.named = append(c.named, named)
	}
}

func takesValue(name string, next syntax.Node, callee *block) bool {
	if _, isParameter := next.(*syntax.Parameter); isParameter {
		return false
	}
	if callee == nil {
		return len(name) < 3 || slices.Contains([]string{"val", "value", "pass", "skip"}, name) || !strings.Contains(switches, " "+name)
	}
	return !slices.ContainsFunc(callee.Params, func(p syntax.Param) bool { return isSwitch(p) && strings.HasPrefix(p.Name, name) })
}

func (in *interpreter) gatherValue(node syntax.Node, c *call) {
	v := in.eval(node)
	if name, is := node.(*syntax.Variable); is && name.Splat {
		if table, isTable := v.(*interpret.Map); isTable {
			in.Step(len(table.Keys))
			for i, key := range table.Keys {
				c.named = append(c.named, argument{strings.ToLower(interpret.Text(key)), table.Values[i]})
				c.words = append(c.words, "-"+interpret.Text(key), table.Values[i])
			}
			return
		}
		in.emit(v, (*output)(&c.positional))
	} else {
		c.positional = append(c.positional, v)
	}
	if literal, is := node.(*syntax.Literal); is && literal.Word != "" {
		v = literal.Word
	}
	c.words = append(c.words, v)
}

// commandLine words a command with the values of its arguments.
func (in *interpreter) commandLine(name value, c *call) value {
	var words []value
	for _, word := range c.words {
		for _, item := range in.enumerate(word) {
			if _, isBlock := item.(*block); isBlock && isCmdlet(interpret.Text(name)) {
				item = "{…}"
			}
			item = in.text(item)
			if s := interpret.Text(item); strings.ContainsAny(s, " \t") {
				item = interpret.Like(`"`+strings.ReplaceAll(s, `"`, `\"`)+`"`, item)
			}
			words = append(words, item)
		}
	}
	return in.CommandLine(name, &list{Items: words})
}

func isCmdlet(name string) bool {
	return strings.Count(name, "-") == 1 && !strings.ContainsAny(name, `.\/ `)
}

// external stands for a program, or for a cmdlet that has no model.
func (in *interpreter) external(name value, c *call) value {
	in.sawOutput(c.input)
	shown := interpret.Text(name)
	program := strings.TrimSuffix(strings.ToLower(shown[strings.LastIndexAny(shown, `\/`)+1:]), ".exe")
	isShell := program == "powershell" || program == "pwsh"
	takesBlock := slices.ContainsFunc(c.words, func(v value) bool { _, is := v.(*block); return is })
	in.unsure = in.unsure || c.sameScope || program == "import-module"
	switch {
	case shown == "":
		return nil
	case shown == effect.Unknown:
		return in.Opaque("a command that is not known", name, slices.Concat(c.words, c.input[:min(len(c.input), 1)]))
	case isCmdlet(shown) || takesBlock && !isShell:
		result := in.Do(effect.Calls, shown, in.commandLine(name, c), interpret.Derived(c.input[:min(len(c.input), 8)]...))
		result.From = append(result.From, interpret.Sources(c.input[:min(len(c.input), 8)]...)...)
		return result
	}
	result := in.Start("PowerShell", in.commandLine(name, c), false)
	if isShell && c.isPiped {
		var out output
		in.evaluate("powershell", in.join(collapse(c.input), "\n"), &out)
		in.sawOutput(out)
	}
	return result
}
