package javascript

import (
	"errors"
	"fmt"
	"strings"

	"github.com/dop251/goja"
	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/parser"

	"tribunal/shared/text/dfa"
	"tribunal/shared/text/lazy"
)

// compileSteps is what compiling one byte costs.
const compileSteps = 8

var errTooDeep = errors.New("it is nested past the limit")

// unit is compiled code. It can run in any number of engines.
type unit struct {
	statements []*goja.Program
	source     string
	cost       cost
	err        error
}

// form says how a text is compiled.
type form int

const (
	// asScript runs each statement by itself.
	asScript form = iota
	// asEvaluated gives one value, and asScoped does so among the variables of a function.
	asEvaluated
	asScoped
	asLibrary
)

type unitKey struct {
	source string
	form   form
}

// parse never reads a source map, which the parser would fetch from the disk.
func parse(source string) (*ast.Program, error) {
	return parser.ParseFile(nil, "", source, 0, parser.WithDisableSourceMaps)
}

var (
	conditional = lazy.Regexp(`/\*@cc_on|/\*@|@\*/|@cc_on|@(?:if|elif)\s*\([^)]*\)|@else|@end|@set\s`)
	hostValue   = lazy.Regexp(`@_[a-z0-9_]+`)
	importing   = lazy.Regexp(`(?m)(^|[;}])[ \t]*import\s*(?:([\w$]+)\s*,?\s*)??(?:\*\s*as\s+([\w$]+)|(\{[^{}]*\}))?\s*(?:from\s*)?("[^"\n]+"|'[^'\n]+')`)
	exportList  = dfa.Lazy(`(?m)(^|[;}])[ \t]*export\s*(?:\{[^{}]*\}|\*(?:\s*as\s+\w+)?)(?:\s*from\s*("[^"\n]+"|'[^'\n]+'))?`)
	exportValue = dfa.Lazy(`(?m)(^|[;}])[ \t]*export\s+default\b`)
	exportName  = dfa.Lazy(`(?m)(^|[;}])[ \t]*export\s+`)
	// callTarget is JScript's way to set an item, as in env("PATH") = value.
	callTarget = dfa.Lazy(`(?m)^([ \t]*[\w.]+)\(("[^"\n]*"|\w+)\)\s*=([^=>])`)
)

// parseLeniently also reads modules, JScript's additions, and code that a host wraps in a function. Lines keep their numbers.
func parseLeniently(source string) (*ast.Program, string, error) {
	if strings.Contains(source, "@cc_on") {
		active := hostValue().ReplaceAllString(conditional().ReplaceAllString(source, " "), "10")
		if program, err := parse(active); err == nil {
			return program, active, nil
		}
	}
	if !strings.HasPrefix(source, "import ") && !strings.Contains(source, "\nimport ") && !strings.Contains(source, "\nexport ") {
		if program, err := parse(source); err == nil {
			return program, source, nil
		}
	}
	plain := withoutModules(source)
	program, err := parse(plain)
	if err == nil {
		return program, plain, nil
	}
	wrapped := "(async function(){" + plain + "\n})()"
	if strings.Contains(plain, "await") || strings.Contains(plain, "return") {
		if program, err := parse(wrapped); err == nil {
			return program, wrapped, nil
		}
	}
	program, err = parse(source)
	return program, source, err
}

func withoutModules(source string) string {
	if strings.HasPrefix(source, "#!") {
		source = "//" + source
	}
	source = strings.NewReplacer("<!--", "//", "\n-->", "\n//", "import.meta", "module.meta", "import(", "require(").Replace(source)
	if strings.Contains(source, "import") {
		source = importing().ReplaceAllStringFunc(source, func(line string) string {
			parts := importing().FindStringSubmatch(line)
			loaded := fmt.Sprintf("%srequire(%s);", parts[1], parts[5])
			for _, target := range parts[2:5] {
				if target != "" {
					loaded += fmt.Sprintf("var %s = require(%s);", strings.ReplaceAll(target, " as ", ": "), parts[5])
				}
			}
			return loaded
		})
	}
	if strings.Contains(source, "export") {
		source = exportList().ReplaceAllString(source, "$1")
		source = exportValue().ReplaceAllString(source, "${1};exports.default =")
		source = exportName().ReplaceAllString(source, "$1")
	}
	if strings.Contains(source, "Script") || strings.Contains(source, "ActiveX") {
		source = callTarget().ReplaceAllString(source, "$1[$2] =$3")
	}
	return source
}

// compile returns instrumented code. A text is compiled once for all passes.
func (a *analysis) compile(source string, as form) *unit {
	key := unitKey{source, as}
	if known, ok := a.units[key]; ok {
		return known
	}
	u := &unit{source: source}
	u.err = a.build(u, as)
	a.units[key] = u
	return u
}

func (a *analysis) build(u *unit, as form) (err error) {
	defer func() {
		switch cause := recover(); cause.(type) {
		case nil:
		case tooDeep:
			err = errTooDeep
		default:
			err = fmt.Errorf("the engine cannot compile it: %v", cause)
		}
	}()
	var program *ast.Program
	if as == asScript {
		program, u.source, err = parseLeniently(u.source)
	} else {
		program, err = parse(u.source)
	}
	if err != nil {
		return err
	}
	n := &instrumenter{sites: &a.sites, tickets: &a.tickets, variables: &program.DeclarationList, probed: a.probed, isLibrary: as == asLibrary}
	body := n.topLevel(program.Body, as != asScoped)
	u.cost = n.cost
	add := func(variables []*ast.VariableDeclaration, list ...ast.Statement) error {
		compiled, err := goja.CompileAST(&ast.Program{Body: list, DeclarationList: variables, File: program.File}, false)
		if err == nil {
			u.statements = append(u.statements, compiled)
		}
		return err
	}
	switch as {
	case asScoped:
		return add(program.DeclarationList, &ast.WithStatement{With: 1, Object: hook(hookScope), Body: blockOf(body...)})
	case asEvaluated, asLibrary:
		return add(program.DeclarationList, body...)
	}
	err = add(program.DeclarationList)
	for _, s := range body {
		err = errors.Join(err, add(nil, s))
	}
	return err
}
