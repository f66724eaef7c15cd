package javascript

import "github.com/dop251/goja/ast"

// visitor is given the place of each child of a node, and may put another there.
type visitor interface {
	expression(*ast.Expression)
	statement(*ast.Statement)
	// block is given a list of statements that is no function's body.
	block(*[]ast.Statement)
	// method is given a function that cannot be replaced by another kind of expression.
	method(*ast.FunctionLiteral)
}

func visitEach(v visitor, places ...*ast.Expression) {
	for _, place := range places {
		if *place != nil {
			v.expression(place)
		}
	}
}

func visitList(v visitor, list []ast.Expression) {
	for i := range list {
		visitEach(v, &list[i])
	}
}

func visitBindings(v visitor, list ...*ast.Binding) {
	for _, binding := range list {
		visitTarget(v, binding.Target)
		visitEach(v, &binding.Initializer)
	}
}

// visitTarget visits the expressions inside what is assigned to.
func visitTarget(v visitor, target ast.Expression) {
	switch t := target.(type) {
	case *ast.DotExpression, *ast.BracketExpression, *ast.PrivateDotExpression:
		visitOperands(v, t)
	case *ast.AssignExpression:
		visitTarget(v, t.Left)
		v.expression(&t.Right)
	case *ast.ArrayPattern:
		for _, element := range t.Elements {
			visitTarget(v, element)
		}
		visitTarget(v, t.Rest)
	case *ast.ObjectPattern:
		for _, property := range t.Properties {
			switch p := property.(type) {
			case *ast.PropertyShort:
				visitEach(v, &p.Initializer)
			case *ast.PropertyKeyed:
				v.expression(&p.Key)
				visitTarget(v, p.Value)
			}
		}
		visitTarget(v, t.Rest)
	}
}

// visitOperands visits the children of any expression but a function.
func visitOperands(v visitor, expression ast.Expression) {
	switch e := expression.(type) {
	case *ast.CallExpression:
		v.expression(&e.Callee)
		visitList(v, e.ArgumentList)
	case *ast.NewExpression:
		v.expression(&e.Callee)
		visitList(v, e.ArgumentList)
	case *ast.DotExpression:
		v.expression(&e.Left)
	case *ast.PrivateDotExpression:
		v.expression(&e.Left)
	case *ast.BracketExpression:
		visitEach(v, &e.Left, &e.Member)
	case *ast.BinaryExpression:
		visitEach(v, &e.Left, &e.Right)
	case *ast.AssignExpression:
		visitTarget(v, e)
	case *ast.UnaryExpression:
		v.expression(&e.Operand)
	case *ast.ConditionalExpression:
		visitEach(v, &e.Test, &e.Consequent, &e.Alternate)
	case *ast.SequenceExpression:
		visitList(v, e.Sequence)
	case *ast.ArrayLiteral:
		visitList(v, e.Value)
	case *ast.TemplateLiteral:
		visitEach(v, &e.Tag)
		visitList(v, e.Expressions)
	case *ast.SpreadElement:
		v.expression(&e.Expression)
	case *ast.OptionalChain:
		v.expression(&e.Expression)
	case *ast.Optional:
		v.expression(&e.Expression)
	case *ast.AwaitExpression:
		v.expression(&e.Argument)
	case *ast.YieldExpression:
		visitEach(v, &e.Argument)
	case *ast.ObjectLiteral:
		visitProperties(v, e.Value)
	case *ast.ClassLiteral:
		visitClass(v, e)
	}
}

func visitProperties(v visitor, properties []ast.Property) {
	for _, property := range properties {
		switch p := property.(type) {
		case *ast.SpreadElement:
			v.expression(&p.Expression)
		case *ast.PropertyKeyed:
			if p.Computed {
				v.expression(&p.Key)
			}
			if function, ok := p.Value.(*ast.FunctionLiteral); ok && p.Kind != ast.PropertyKindValue {
				v.method(function)
			} else {
				v.expression(&p.Value)
			}
		}
	}
}

func visitClass(v visitor, class *ast.ClassLiteral) {
	visitEach(v, &class.SuperClass)
	for _, element := range class.Body {
		switch e := element.(type) {
		case *ast.MethodDefinition:
			if e.Computed {
				v.expression(&e.Key)
			}
			v.method(e.Body)
		case *ast.FieldDefinition:
			if e.Computed {
				v.expression(&e.Key)
			}
			visitEach(v, &e.Initializer)
		case *ast.ClassStaticBlock:
			v.block(&e.Block.List)
		}
	}
}

// visitParts visits the children of a statement.
func visitParts(v visitor, statement ast.Statement) {
	switch s := statement.(type) {
	case *ast.ExpressionStatement:
		v.expression(&s.Expression)
	case *ast.VariableStatement:
		visitBindings(v, s.List...)
	case *ast.LexicalDeclaration:
		visitBindings(v, s.List...)
	case *ast.ReturnStatement:
		visitEach(v, &s.Argument)
	case *ast.ThrowStatement:
		v.expression(&s.Argument)
	case *ast.BlockStatement:
		v.block(&s.List)
	case *ast.LabelledStatement:
		v.statement(&s.Statement)
	case *ast.FunctionDeclaration:
		v.method(s.Function)
	case *ast.ClassDeclaration:
		visitClass(v, s.Class)
	case *ast.IfStatement:
		v.expression(&s.Test)
		v.statement(&s.Consequent)
		if s.Alternate != nil {
			v.statement(&s.Alternate)
		}
	case *ast.WithStatement:
		v.expression(&s.Object)
		v.statement(&s.Body)
	case *ast.SwitchStatement:
		v.expression(&s.Discriminant)
		for _, clause := range s.Body {
			visitEach(v, &clause.Test)
			v.block(&clause.Consequent)
		}
	case *ast.TryStatement:
		v.block(&s.Body.List)
		if s.Catch != nil {
			visitTarget(v, s.Catch.Parameter)
			v.block(&s.Catch.Body.List)
		}
		if s.Finally != nil {
			v.block(&s.Finally.List)
		}
	default:
		visitLoop(v, statement)
	}
}

func visitLoop(v visitor, statement ast.Statement) {
	switch s := statement.(type) {
	case *ast.WhileStatement:
		v.expression(&s.Test)
		v.statement(&s.Body)
	case *ast.DoWhileStatement:
		v.statement(&s.Body)
		v.expression(&s.Test)
	case *ast.ForInStatement:
		visitInto(v, s.Into)
		v.expression(&s.Source)
		v.statement(&s.Body)
	case *ast.ForOfStatement:
		visitInto(v, s.Into)
		v.expression(&s.Source)
		v.statement(&s.Body)
	case *ast.ForStatement:
		switch first := s.Initializer.(type) {
		case *ast.ForLoopInitializerExpression:
			v.expression(&first.Expression)
		case *ast.ForLoopInitializerVarDeclList:
			visitBindings(v, first.List...)
		case *ast.ForLoopInitializerLexicalDecl:
			visitBindings(v, first.LexicalDeclaration.List...)
		}
		visitEach(v, &s.Test, &s.Update)
		v.statement(&s.Body)
	}
}

func visitInto(v visitor, into ast.ForInto) {
	switch into := into.(type) {
	case *ast.ForIntoVar:
		visitBindings(v, into.Binding)
	case *ast.ForDeclaration:
		visitTarget(v, into.Target)
	case *ast.ForIntoExpression:
		visitTarget(v, into.Expression)
	}
}

// function is what the two kinds of function have in common.
type function struct {
	parameters *ast.ParameterList
	variables  *[]*ast.VariableDeclaration
	// Either body or result is set.
	body   *ast.BlockStatement
	result *ast.Expression
	source string
}

func functionOf(expression ast.Expression) (function, bool) {
	switch e := expression.(type) {
	case *ast.FunctionLiteral:
		return function{parameters: e.ParameterList, variables: &e.DeclarationList, body: e.Body, source: e.Source}, true
	case *ast.ArrowFunctionLiteral:
		f := function{parameters: e.ParameterList, variables: &e.DeclarationList, source: e.Source}
		if short, ok := e.Body.(*ast.ExpressionBody); ok {
			f.result = &short.Expression
		} else {
			f.body = e.Body.(*ast.BlockStatement)
		}
		return f, true
	}
	return function{}, false
}
