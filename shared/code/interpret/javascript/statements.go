package javascript

import (
	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/token"
)

// body instruments the statements of a function, and has the functions that it declares registered.
func (n *instrumenter) body(list []ast.Statement) []ast.Statement {
	for _, statement := range list {
		if declaration, ok := statement.(*ast.FunctionDeclaration); ok {
			n.visible = append(n.visible, declaration.Function.Name.Name)
		}
	}
	return n.statements(list, true)
}

func (n *instrumenter) block(list *[]ast.Statement) {
	outer := len(n.visible)
	*list = n.statements(*list, false)
	n.visible = n.visible[:outer]
}

func (n *instrumenter) statements(list []ast.Statement, isBody bool) []ast.Statement {
	var hoisted, rest []ast.Statement
	for _, statement := range list {
		if declaration, ok := statement.(*ast.LexicalDeclaration); ok {
			n.declare(declaration.List)
		}
	}
	for _, statement := range list {
		switch s := statement.(type) {
		case *ast.FunctionDeclaration:
			hoisted = append(hoisted, n.declaration(s, isBody)...)
		case *ast.ClassDeclaration:
			n.class(s.Class)
			rest = append(rest, s, asStatement(hook(hookMethods, name(s.Class.Name.Name))))
		default:
			n.statement(&statement)
			rest = append(rest, statement)
		}
	}
	return append(hoisted, rest...)
}

// declaration makes a function that is declared in a block a variable of the function around it, as hosts do and the engine does not.
func (n *instrumenter) declaration(s *ast.FunctionDeclaration, isBody bool) []ast.Statement {
	f, _ := functionOf(s.Function)
	n.cost.bytes += objectBytes
	id := n.function(f)
	word := s.Function.Name.Name
	if isBody || n.inClass > 0 {
		return []ast.Statement{s, asStatement(hook(hookFunction, id, name(word)))}
	}
	// Without its name, the function can assign to the variable.
	s.Function.Name = nil
	return []ast.Statement{n.variable(&ast.Binding{Target: name(word), Initializer: hook(hookFunction, id, s.Function)})}
}

func (n *instrumenter) variable(binding *ast.Binding) ast.Statement {
	list := []*ast.Binding{binding}
	*n.variables = append(*n.variables, &ast.VariableDeclaration{Var: 1, List: list})
	return &ast.VariableStatement{Var: 1, List: list}
}

func (n *instrumenter) statement(place *ast.Statement) {
	n.cost.steps++
	visit := func() { visitParts(n, *place) }
	switch s := (*place).(type) {
	case *ast.IfStatement:
		visit()
		s.Test = n.branch(s.Test)
	case *ast.SwitchStatement:
		visit()
		arguments := []ast.Expression{s.Discriminant}
		for _, clause := range s.Body {
			if literal, ok := clause.Test.(*ast.StringLiteral); ok && len(arguments) <= maxPasses {
				arguments = append(arguments, literal)
			}
		}
		s.Discriminant = hook(hookSwitch, arguments...)
	case *ast.TryStatement:
		n.inRotation = isRotation(s)
		visit()
		n.inRotation = false
	case *ast.WhileStatement:
		spent := n.apart(visit)
		s.Test = n.condition(spent, s.Test)
	case *ast.DoWhileStatement:
		spent := n.apart(visit)
		s.Test = n.condition(spent, s.Test)
	case *ast.ForStatement:
		outer := len(n.visible)
		if first, ok := s.Initializer.(*ast.ForLoopInitializerLexicalDecl); ok {
			n.declare(first.LexicalDeclaration.List)
		}
		spent := n.apart(visit)
		n.visible = n.visible[:outer]
		if comparison, ok := s.Test.(*ast.BinaryExpression); ok && s.Update != nil && isOrdering(comparison.Operator) {
			s.Test = hook(hookCount, n.site(site{cost: spent}), s.Test)
		} else {
			s.Test = n.condition(spent, s.Test)
		}
	case *ast.ForInStatement:
		spent := n.apart(visit)
		s.Source = hook(hookSpread, s.Source)
		s.Body = blockOf(asStatement(hook(hookRound, n.site(site{cost: spent}))), s.Body)
	case *ast.ForOfStatement:
		spent := n.apart(visit)
		s.Body = blockOf(asStatement(hook(hookRound, n.site(site{cost: spent}))), s.Body)
	default:
		visit()
	}
}

func isOrdering(operator token.Token) bool {
	return operator == token.LESS || operator == token.LESS_OR_EQUAL || operator == token.GREATER || operator == token.GREATER_OR_EQUAL
}

// condition instruments the test of a loop that has no set number of rounds.
func (n *instrumenter) condition(spent cost, test ast.Expression) ast.Expression {
	if test == nil {
		test = &ast.BooleanLiteral{Idx: 1, Value: true}
	}
	s := site{cost: spent}
	test = watched(test, &s)
	return hook(hookWhile, n.site(s), hook(hookMark), test)
}

// topLevel instruments a program's statements. Its let and const become variables, so that one failure leaves no name unusable.
func (n *instrumenter) topLevel(list []ast.Statement, isBody bool) []ast.Statement {
	var split []ast.Statement
	for _, statement := range list {
		switch s := statement.(type) {
		case *ast.LexicalDeclaration:
			for _, binding := range s.List {
				split = append(split, n.variable(binding))
			}
		case *ast.ClassDeclaration:
			split = append(split, n.variable(&ast.Binding{Target: name(s.Class.Name.Name), Initializer: s.Class}))
		case *ast.ExpressionStatement:
			switch e := s.Expression.(type) {
			case *ast.SequenceExpression:
				for _, part := range e.Sequence {
					split = append(split, asStatement(part))
				}
			case *ast.StringLiteral:
				// In brackets it is no directive.
				split = append(split, asStatement(&ast.SequenceExpression{Sequence: []ast.Expression{e}}))
			default:
				split = append(split, s)
			}
		default:
			split = append(split, s)
		}
	}
	return n.statements(split, isBody)
}
