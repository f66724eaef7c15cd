package javascript

import (
	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/file"
	"github.com/dop251/goja/token"
	"github.com/dop251/goja/unistring"
)

// The hooks that instrumented code calls. No source can spell their names.
const (
	hookEnter    = "%enter"
	hookRound    = "%round"
	hookCount    = "%count"
	hookWhile    = "%while"
	hookMark     = "%mark"
	hookOperand  = "%operand"
	hookBranch   = "%branch"
	hookSwitch   = "%switch"
	hookText     = "%text"
	hookNumber   = "%number"
	hookSpread   = "%spread"
	hookFunction = "%function"
	hookMethods  = "%methods"
	hookEval     = "%eval"
	hookTerm     = "%term"
	hookScope    = "%scope"
)

// What the engine takes for one object, and for one new property.
const objectBytes, propertyBytes = 160, 16

// maxTreeDepth keeps the recursion over a long chain of operators within the stack.
const maxTreeDepth = 50_000

// cost is what one run of a function's body or one round of a loop takes, apart from the loops and functions in it.
type cost struct{ steps, bytes int }

// site is a place in the code that has a hook.
type site struct {
	cost
	// source is a function's text.
	source string
	// isAboutHost is set for a branch that asks which host the code runs in.
	isAboutHost bool
}

// instrumenter puts hooks in a syntax tree. The text of functions stays as it was, which self-defending code checks.
type instrumenter struct {
	sites   *[]site
	tickets *tickets
	cost    cost
	depth   int
	// variables are those of the function at hand, and visible the names that an eval there could use.
	variables  *[]*ast.VariableDeclaration
	visible    []unistring.String
	accessors  int
	inClass    int
	inRotation bool
	// isLibrary is set for our own code, which only needs to be counted.
	isLibrary bool
	// probed holds the names that the code tests with typeof, or declares as globals.
	probed map[string]bool
}

// tooDeep unwinds the walk of a tree that is nested past the limit.
type tooDeep struct{}

func (n *instrumenter) site(s site) ast.Expression {
	*n.sites = append(*n.sites, s)
	return &ast.NumberLiteral{Idx: 1, Value: int64(len(*n.sites) - 1)}
}

func name(word unistring.String) *ast.Identifier { return &ast.Identifier{Name: word, Idx: 1} }

func hook(word unistring.String, arguments ...ast.Expression) ast.Expression {
	return &ast.CallExpression{Callee: name(word), LeftParenthesis: 1, ArgumentList: arguments, RightParenthesis: 1}
}

func asStatement(e ast.Expression) ast.Statement { return &ast.ExpressionStatement{Expression: e} }

func blockOf(list ...ast.Statement) *ast.BlockStatement {
	return &ast.BlockStatement{LeftBrace: 1, List: list, RightBrace: 1}
}

// apart measures what some code costs each time that it runs.
func (n *instrumenter) apart(visit func()) cost {
	outer := n.cost
	n.cost = cost{steps: 4}
	visit()
	own := n.cost
	n.cost = outer
	return own
}

func (n *instrumenter) expression(place *ast.Expression) {
	n.cost.steps++
	switch (*place).(type) {
	case *ast.Identifier, *ast.StringLiteral, *ast.NumberLiteral:
		return
	}
	n.depth++
	if n.depth > maxTreeDepth {
		panic(tooDeep{})
	}
	if f, ok := functionOf(*place); ok {
		n.cost.bytes += objectBytes
		id := n.function(f)
		if !n.isLibrary {
			*place = hook(hookFunction, id, *place)
		}
	} else {
		*place = n.operation(*place)
	}
	n.depth--
}

// operation instruments an expression that is no function, and returns what takes its place.
func (n *instrumenter) operation(expression ast.Expression) ast.Expression {
	if class, ok := expression.(*ast.ClassLiteral); ok {
		n.class(class)
		return hook(hookMethods, class)
	}
	visitOperands(n, expression)
	switch e := expression.(type) {
	case *ast.BinaryExpression:
		if e.Operator == token.PLUS {
			// One hook serves a whole chain.
			if inner, ok := e.Left.(*ast.CallExpression); ok && isName(inner.Callee, hookText) {
				inner.ArgumentList[1], e.Left = e, inner.ArgumentList[1]
				return inner
			}
		}
		return n.result(e.Operator, e, e.Left, e.Right)
	case *ast.AssignExpression:
		if _, ok := e.Left.(*ast.BracketExpression); ok {
			n.cost.bytes += propertyBytes
		}
		return n.result(e.Operator, e, e.Right)
	case *ast.TemplateLiteral:
		return hook(hookText, n.site(site{}), e)
	case *ast.ConditionalExpression:
		e.Test = n.branch(e.Test)
	case *ast.UnaryExpression:
		if id, ok := e.Operand.(*ast.Identifier); ok && e.Operator == token.TYPEOF {
			n.probed[id.Name.String()] = true
		}
	case *ast.SpreadElement:
		e.Expression = hook(hookSpread, e.Expression)
	case *ast.CallExpression:
		if isName(e.Callee, "eval") && len(n.visible) > 0 && n.inClass == 0 {
			e.Callee = hook(hookEval, e.Callee, n.scope())
		} else if n.inRotation && isName(e.Callee, "parseInt") {
			return hook(hookTerm, e)
		}
	case *ast.ArrayLiteral:
		n.cost.bytes += objectBytes + propertyBytes*len(e.Value)
	case *ast.RegExpLiteral:
		e.Pattern = n.tickets.issue(e.Pattern)
		n.cost.bytes += objectBytes
	case *ast.NewExpression:
		n.cost.bytes += objectBytes
	case *ast.ObjectLiteral:
		n.cost.bytes += objectBytes + 4*propertyBytes*len(e.Value)
		if hasMethod(e) && !n.isLibrary {
			return hook(hookMethods, e)
		}
	}
	return expression
}

// result watches the operators that can make a value much larger than their operands.
func (n *instrumenter) result(operator token.Token, e ast.Expression, operands ...ast.Expression) ast.Expression {
	_, isByNumber := operands[len(operands)-1].(*ast.NumberLiteral)
	switch {
	case operator == token.PLUS:
		return hook(hookText, n.site(site{}), e)
	case operator == token.EXPONENT, !isByNumber && (operator == token.MULTIPLY || operator == token.SHIFT_LEFT):
		return hook(hookNumber, e)
	}
	return e
}

func isName(e ast.Expression, word unistring.String) bool {
	id, ok := e.(*ast.Identifier)
	return ok && id.Name == word
}

func hasMethod(object *ast.ObjectLiteral) bool {
	for _, property := range object.Value {
		if keyed, ok := property.(*ast.PropertyKeyed); ok && keyed.Kind == ast.PropertyKindMethod {
			return true
		}
	}
	return false
}

func (n *instrumenter) class(class *ast.ClassLiteral) {
	n.inClass++
	n.cost.bytes += objectBytes * (2 + len(class.Body))
	visitClass(n, class)
	n.inClass--
}

func (n *instrumenter) method(literal *ast.FunctionLiteral) {
	f, _ := functionOf(literal)
	n.cost.bytes += objectBytes
	n.function(f)
}

// function instruments a function's body, and returns the number of its site.
func (n *instrumenter) function(f function) ast.Expression {
	id := n.site(site{source: f.source})
	number := len(*n.sites) - 1
	outerVariables, outerVisible := n.variables, len(n.visible)
	n.variables = f.variables
	n.declare(f.parameters.List)
	for _, declaration := range *f.variables {
		n.declare(declaration.List)
	}
	spent := n.apart(func() {
		visitBindings(n, f.parameters.List...)
		if f.result != nil {
			n.expression(f.result)
			*f.result = &ast.SequenceExpression{Sequence: []ast.Expression{hook(hookEnter, id), *f.result}}
			return
		}
		f.body.List = append([]ast.Statement{asStatement(hook(hookEnter, id))}, n.body(f.body.List)...)
	})
	(*n.sites)[number].cost = spent
	n.variables, n.visible = outerVariables, n.visible[:outerVisible]
	return id
}

// branch lets a later pass take the other way when a test depends on the host.
func (n *instrumenter) branch(test ast.Expression) ast.Expression {
	if n.isLibrary {
		return test
	}
	var s site
	test = watched(test, &s)
	return hook(hookBranch, n.site(s), hook(hookMark), test)
}

// watched has the values that a test compares or takes as true looked at.
func watched(test ast.Expression, s *site) ast.Expression {
	switch e := test.(type) {
	case *ast.StringLiteral, *ast.NumberLiteral, *ast.BooleanLiteral, *ast.NullLiteral, *ast.ArrayLiteral:
		return test
	case *ast.UnaryExpression:
		if id, ok := e.Operand.(*ast.Identifier); ok && e.Operator == token.TYPEOF {
			s.isAboutHost = s.isAboutHost || namesHost(id.Name.String())
		} else if e.Operator == token.NOT || e.Operator == token.TYPEOF {
			e.Operand = watched(e.Operand, s)
		}
		return test
	case *ast.BinaryExpression:
		switch e.Operator {
		case token.LOGICAL_AND, token.LOGICAL_OR, token.EQUAL, token.NOT_EQUAL, token.STRICT_EQUAL, token.STRICT_NOT_EQUAL:
			e.Left, e.Right = watched(e.Left, s), watched(e.Right, s)
		}
		return test
	}
	return hook(hookOperand, test)
}

// scope makes an object through which evaluated code reaches the variables around the call of eval.
// The engine's own eval cannot be used, since it would compile the code without hooks.
func (n *instrumenter) scope() ast.Expression {
	const mostHere, mostInAll = 400, 20_000
	object := &ast.ObjectLiteral{LeftBrace: 1, RightBrace: 1}
	accessor := func(kind ast.PropertyKind, word unistring.String, body ast.Statement, parameters ...*ast.Binding) ast.Property {
		literal := &ast.FunctionLiteral{Function: 1, ParameterList: &ast.ParameterList{Opening: 1, List: parameters, Closing: 1}, Body: blockOf(body)}
		return &ast.PropertyKeyed{Key: &ast.StringLiteral{Idx: 1, Value: word}, Kind: kind, Value: literal}
	}
	for _, word := range n.visible[max(len(n.visible)-mostHere, 0):] {
		if n.accessors == mostInAll {
			break
		}
		n.accessors++
		n.cost.bytes += 2 * objectBytes
		assignment := &ast.AssignExpression{Operator: token.ASSIGN, Left: name(word), Right: name("%value")}
		object.Value = append(object.Value,
			accessor(ast.PropertyKindGet, word, &ast.ReturnStatement{Return: file.Idx(1), Argument: name(word)}),
			accessor(ast.PropertyKindSet, word, asStatement(assignment), &ast.Binding{Target: name("%value")}))
	}
	return object
}

func (n *instrumenter) declare(bindings []*ast.Binding) {
	for _, binding := range bindings {
		if id, ok := binding.Target.(*ast.Identifier); ok {
			n.visible = append(n.visible, id.Name)
		}
	}
}
