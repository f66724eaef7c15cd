package javascript

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/dop251/goja"
	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/token"
	"github.com/dop251/goja/unistring"

	"tribunal/shared/code/interpret"
	"tribunal/shared/text"
)

// resolver finds the calls of a decoder whose arguments are constant, wherever they stand, and has the decoder answer them.
// So it reads the strings of code that no run reaches. It follows the aliases, wrappers and tables of numbers in between.
type resolver struct {
	*engine
	scope   *bindings
	answers []answer
	depth   int
}

// answer is the text that a call in the source stands for.
type answer struct {
	start, end int
	text       string
}

// bindings are the names of one function. A meaning is nil when the name has no single constant one.
type bindings struct {
	outer    *bindings
	meanings map[unistring.String]*meaning
}

// meaning is an expression with the names around it, or a value.
type meaning struct {
	expression ast.Expression
	scope      *bindings
	value      goja.Value
}

// resolveLookUps adds the source as a layer, with each such call replaced by its text.
func (e *engine) resolveLookUps(source string) {
	const minAnswers = 4
	u := e.compile(source, asScript)
	if u.err != nil || len(e.declared) == 0 {
		return
	}
	program, err := parse(u.source)
	if err != nil {
		return
	}
	r := &resolver{engine: e}
	e.attempt(true, func() error {
		r.enter(nil, program.Body)
		return nil
	})
	if len(r.answers) < minAnswers || !looksObfuscated(source) {
		for _, a := range r.answers {
			e.Saw(a.text)
		}
		return
	}
	var plain strings.Builder
	copied := 0
	slices.SortFunc(r.answers, func(a, b answer) int { return cmp.Compare(a.start, b.start) })
	for _, a := range r.answers {
		if a.start >= copied {
			plain.WriteString(u.source[copied:a.start] + strconv.Quote(a.text))
			copied = a.end
		}
	}
	e.AddLayer(interpret.Layer{Via: TableVia, Language: "javascript", Text: plain.String() + u.source[copied:], Followed: true})
}

// TableVia is the Via of a layer that is the source with the strings of its table put back.
const TableVia = "string table"

func (r *resolver) enter(parameters []*ast.Binding, body []ast.Statement) {
	r.scope = &bindings{outer: r.scope, meanings: map[unistring.String]*meaning{}}
	for _, parameter := range parameters {
		r.bind(parameter.Target, nil)
	}
	r.block(&body)
	r.scope = r.scope.outer
}

func (r *resolver) bind(target, expression ast.Expression) {
	id, ok := target.(*ast.Identifier)
	if !ok {
		return
	}
	r.scope.meanings[id.Name] = nil
	switch expression.(type) {
	case *ast.Identifier, *ast.ObjectLiteral, *ast.FunctionLiteral, *ast.ArrowFunctionLiteral:
		r.scope.meanings[id.Name] = &meaning{expression: expression, scope: r.scope}
	}
}

func (r *resolver) block(list *[]ast.Statement) {
	for _, statement := range *list {
		var declared []*ast.Binding
		switch s := statement.(type) {
		case *ast.FunctionDeclaration:
			r.bind(s.Function.Name, s.Function)
		case *ast.VariableStatement:
			declared = s.List
		case *ast.LexicalDeclaration:
			declared = s.List
		}
		for _, binding := range declared {
			r.bind(binding.Target, binding.Initializer)
		}
	}
	for i := range *list {
		r.statement(&(*list)[i])
	}
}

func (r *resolver) statement(place *ast.Statement) { visitParts(r, *place) }

func (r *resolver) method(literal *ast.FunctionLiteral) {
	r.enter(literal.ParameterList.List, literal.Body.List)
}

func (r *resolver) expression(place *ast.Expression) {
	if f, ok := functionOf(*place); ok && f.body != nil {
		r.enter(f.parameters.List, f.body.List)
		return
	} else if ok {
		r.enter(f.parameters.List, []ast.Statement{asStatement(*f.result)})
		return
	}
	if call, ok := (*place).(*ast.CallExpression); ok {
		if callee, ok := call.Callee.(*ast.Identifier); ok && len(call.ArgumentList) > 0 {
			if found, ok := r.resolve(call, r.scope).value.(goja.String); ok && text.Readable(found.String()+" ") && !r.isUnknown(found) {
				r.answers = append(r.answers, answer{int(callee.Idx) - 1, int(call.RightParenthesis), found.String()})
				return
			}
		}
	}
	visitOperands(r, *place)
}

// resolve returns the constant meaning of an expression, or the zero one.
func (r *resolver) resolve(expression ast.Expression, scope *bindings) meaning {
	const maxDepth = 200
	r.pay(2)
	if r.depth > maxDepth {
		return meaning{}
	}
	r.depth++
	defer func() { r.depth-- }()
	switch e := expression.(type) {
	case *ast.NumberLiteral:
		return meaning{value: r.vm.ToValue(e.Value)}
	case *ast.StringLiteral:
		return meaning{value: r.vm.ToValue(e.Value.String())}
	case *ast.ObjectLiteral, *ast.FunctionLiteral, *ast.ArrowFunctionLiteral:
		return meaning{expression: e, scope: scope}
	case *ast.Identifier:
		return r.lookUp(e.Name, scope)
	case *ast.DotExpression:
		return r.property(r.resolve(e.Left, scope), e.Identifier.Name)
	case *ast.UnaryExpression:
		if operand := r.resolve(e.Operand, scope).value; operand != nil && e.Operator == token.MINUS {
			return meaning{value: r.vm.ToValue(-operand.ToFloat())}
		}
	case *ast.BinaryExpression:
		return r.arithmetic(e, scope)
	case *ast.CallExpression:
		return r.result(e, scope)
	}
	return meaning{}
}

func (r *resolver) lookUp(word unistring.String, scope *bindings) meaning {
	for ; scope != nil; scope = scope.outer {
		switch found, isDeclared := scope.meanings[word]; {
		case !isDeclared:
		case found == nil:
			return meaning{}
		case found.expression == nil:
			return *found
		default:
			return r.resolve(found.expression, found.scope)
		}
	}
	return meaning{}
}

func (r *resolver) property(holder meaning, word unistring.String) meaning {
	object, ok := holder.expression.(*ast.ObjectLiteral)
	if !ok {
		return meaning{}
	}
	r.pay(len(object.Value) / 4)
	for _, property := range object.Value {
		if keyed, ok := property.(*ast.PropertyKeyed); ok {
			if key, ok := keyed.Key.(*ast.StringLiteral); ok && key.Value == word {
				return r.resolve(keyed.Value, holder.scope)
			}
		}
	}
	return meaning{}
}

func (r *resolver) arithmetic(e *ast.BinaryExpression, scope *bindings) meaning {
	left := r.resolve(e.Left, scope).value
	if left == nil {
		return meaning{}
	}
	right := r.resolve(e.Right, scope).value
	switch {
	case right == nil:
	case e.Operator == token.MINUS:
		return meaning{value: r.vm.ToValue(left.ToFloat() - right.ToFloat())}
	case e.Operator == token.MULTIPLY:
		return meaning{value: r.vm.ToValue(left.ToFloat() * right.ToFloat())}
	case e.Operator != token.PLUS:
	case goja.IsString(left) || goja.IsString(right):
		return meaning{value: r.vm.ToValue(r.NewText(left.String() + right.String()))}
	default:
		return meaning{value: r.vm.ToValue(left.ToFloat() + right.ToFloat())}
	}
	return meaning{}
}

// result goes into a function that only hands its arguments on, and calls any other, if the script has made it.
func (r *resolver) result(call *ast.CallExpression, scope *bindings) meaning {
	callee := r.resolve(call.Callee, scope)
	f, ok := functionOf(callee.expression)
	if !ok {
		return meaning{}
	}
	inner := &bindings{outer: callee.scope, meanings: map[unistring.String]*meaning{}}
	var arguments []goja.Value
	for i, argument := range call.ArgumentList {
		given := r.resolve(argument, scope)
		if given.value == nil {
			return meaning{}
		}
		arguments = append(arguments, given.value)
		if i < len(f.parameters.List) {
			if id, ok := f.parameters.List[i].Target.(*ast.Identifier); ok {
				inner.meanings[id.Name] = &given
			}
		}
	}
	if f.body != nil && len(f.body.List) == 1 {
		if only, ok := f.body.List[0].(*ast.ReturnStatement); ok {
			if found := r.resolve(only.Argument, inner); found.value != nil {
				return found
			}
		}
	}
	return meaning{value: r.ask(f.source, arguments)}
}

// ask calls a function of the script. One that acts, or answers differently the second time, is no decoder.
func (r *resolver) ask(source string, arguments []goja.Value) goja.Value {
	call, ok := goja.AssertFunction(r.declared[source])
	if !ok {
		return nil
	}
	touches, effects := r.touches, len(r.Effects)
	first, err := call(goja.Undefined(), arguments...)
	if err != nil {
		return nil
	}
	if goja.IsString(first) && r.touches == touches && len(r.Effects) == effects {
		if second, err := call(goja.Undefined(), arguments...); err == nil && first.StrictEquals(second) {
			return first
		}
	}
	delete(r.declared, source)
	return nil
}
