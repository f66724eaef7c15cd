// Package basic is the closed interpreter of VBScript and VBA.
package basic

import (
	"slices"
	"strconv"
	"strings"

	"tribunal/shared/code/interpret"
	"tribunal/shared/coverage"
	syntax "tribunal/shared/formats/basic"
)

type (
	value   = interpret.Value
	args    = interpret.Args
	list    = interpret.List
	unknown = interpret.Unknown
)

type interpreter struct {
	*interpret.Machine
	frame *frame
	// global holds the script's own variables and procedures, and those of every module that came first with their name.
	global  *object
	modules map[string]*object
	classes map[string]*syntax.Module
	callees map[*syntax.Procedure]*interpret.Callee
	// branches has each branch that was met, by its first statement, and whether it was entered.
	branches map[*syntax.Statement]bool
	shapes   map[value]*shape
	files    map[string]*openFile

	// slots holds what macros wrote to the document, and fields the names that the code's own classes use.
	slots  interpret.Map
	fields map[string]bool
	// ending are the destructors of the objects that were made.
	ending []procedure

	isMacro bool
	// unsure is set on a path that was not taken, where a variable without a value might have had one.
	unsure bool
	// jump is a keyword of syntax.Jump, or empty.
	jump         syntax.Jump
	line, layers int
	failure      failure
	// seed is the state of Rnd, or negative once the clock has set it.
	seed int64
}

func newInterpreter(source string) *interpreter {
	in := &interpreter{
		Machine:  interpret.New(source),
		modules:  map[string]*object{},
		classes:  map[string]*syntax.Module{},
		callees:  map[*syntax.Procedure]*interpret.Callee{},
		branches: map[*syntax.Statement]bool{},
		shapes:   map[value]*shape{},
		files:    map[string]*openFile{},
		fields:   map[string]bool{},
		slots:    interpret.Map{IgnoresCase: true},
		seed:     0x50000,
	}
	in.failure.in = in
	in.global = in.newObject("")
	in.frame = in.global.frame()
	in.Where = func() string { return strings.TrimSpace(in.frame.self.name + " line " + strconv.Itoa(in.line)) }
	return in
}

// moduleHeader starts each module of macros, as in a file that Office exports.
const moduleHeader = `Attribute VB_Name = "`

// ModuleHeader returns the line that starts a module of macros in a source.
func ModuleHeader(name string) string { return moduleHeader + name + "\"\n" }

// Interpret follows a script, or modules of macros that each start with a ModuleHeader. After the statements outside
// procedures come the procedures that Office runs by itself, and then those and the branches that nothing reached.
func Interpret(source string) *interpret.Record { return run(source).Finish() }

type module struct {
	*syntax.Module
	self *object
}

func run(source string) *interpreter {
	in := newInterpreter(source)
	modules := in.loadModules(source)
	for _, m := range modules {
		in.runTop(m)
		in.publish(m.self)
	}
	for _, isFirst := range []func(*syntax.Procedure) bool{isAutomatic, func(p *syntax.Procedure) bool { return len(p.Params) == 0 }} {
		for _, m := range modules {
			for _, proc := range m.Procedures {
				if isFirst(proc) && !in.Spent() {
					in.Run(in.visit(m.self, proc))
				}
			}
		}
	}
	in.Run(in.fromTop(in.global.frame(), func() {
		for _, last := range in.ending {
			in.call(last, nil)
		}
	}))
	for _, m := range modules {
		in.Run(func() { in.sawVariables(m.self.variables) })
	}
	in.RunLater()
	return in
}

func (in *interpreter) loadModules(source string) (modules []module) {
	texts := strings.Split("\n"+source, "\n"+moduleHeader)
	in.isMacro = len(texts) > 1
	for i, text := range texts {
		m := module{self: in.global}
		name, rest, _ := strings.Cut(text, "\n")
		m.Module = in.parse(rest)
		if i > 0 {
			m.self = in.newObject(strings.TrimRight(name, "\"\r"))
			m.Name = strings.ToLower(m.self.name)
			in.modules[m.Name], in.classes[m.Name] = m.self, m.Module
		}
		in.Run(func() { in.adopt(m.self, m.Module) })
		modules = append(modules, m)
	}
	return modules
}

// runTop gives each statement its own Run, so that one that takes too much memory does not hide the next.
func (in *interpreter) runTop(m module) {
	top := m.self.frame()
	for i := 0; i < len(m.Statements) && !in.Spent(); i++ {
		in.Run(in.fromTop(top, func() { in.execute(&m.Statements[i]) }))
	}
}

func isAutomatic(p *syntax.Procedure) bool {
	return strings.HasPrefix(p.Name, "auto") || slices.Contains([]string{"document_open", "workbook_open", "workbook_activate"}, p.Name)
}

// publish lets other modules use a module's variables.
func (in *interpreter) publish(self *object) {
	for _, v := range self.variables.inOrder {
		if in.global.variables.byName[v.name] == nil {
			in.global.variables.add(v)
		}
	}
}

// fromTop returns work that starts afresh in a frame.
func (in *interpreter) fromTop(f *frame, work func()) func() {
	return func() {
		in.frame, in.jump, in.layers = f, syntax.Jump{}, 0
		work()
	}
}

func (in *interpreter) parse(source string) *syntax.Module {
	module := syntax.Parse(source)
	if module.TooLarge {
		in.Unread.Add(coverage.Limit, "the Visual Basic is too large or too deeply nested to be followed whole")
	}
	if len(module.Unparsed) > 0 {
		in.NotEvaluated("Visual Basic that does not parse, first at line " + strconv.Itoa(module.Unparsed[0]))
	}
	return module
}

// adopt gives an object the procedures of a module. Each is visited at the end if nothing calls it.
func (in *interpreter) adopt(self *object, module *syntax.Module) {
	self.base = module.Base
	for _, proc := range module.Procedures {
		self.add(proc)
		if key := procedureKey(proc.Name, proc.Writes); in.global.procedures[key].Procedure == nil {
			in.global.procedures[key] = procedure{proc, self}
		}
		in.Later(in.visit(self, proc))
	}
	for _, class := range module.Classes {
		in.classes[class.Name] = class
		in.Later(in.fromTop(in.frame, func() {
			instance, _ := in.instantiate(class.Name).(*object)
			for _, proc := range class.Procedures {
				in.Later(in.visit(instance, proc))
			}
		}))
	}
}

// visit returns work that calls a procedure with unknown arguments, unless something has called it.
func (in *interpreter) visit(self *object, proc *syntax.Procedure) func() {
	return in.fromTop(in.frame, func() {
		if proc.Export != "" || in.callee(proc).Calls > 0 {
			return
		}
		given := make([]*variable, len(proc.Params))
		for i := range given {
			given[i] = in.temporary(unknown{})
		}
		in.call(procedure{proc, self}, given)
	})
}

// evaluate is Execute, ExecuteGlobal and Eval.
func (in *interpreter) evaluate(via string, code value) value {
	source, known := in.Evaluate(via, "vbscript", in.text(code), true)
	// Text in which only a value or two is unknown is still worth following.
	if !known && len(source) < 24 {
		return interpret.Derived(code)
	}
	in.Alloc(512 + 32*len(source))
	outer, line := in.frame, in.line
	in.layers++
	var result value
	if via == "Eval" {
		result = in.eval(syntax.ParseExpression(source))
	} else {
		if via == "ExecuteGlobal" {
			in.frame = in.global.frame()
		}
		module := in.parse(source)
		in.adopt(in.global, module)
		in.executeAll(module.Statements)
	}
	in.frame, in.line = outer, line
	in.layers--
	return result
}
