package javascript

import (
	"github.com/dop251/goja"
	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/unistring"
)

// isRotation recognises javascript-obfuscator's search for the right rotation of its table:
//
//	try { sum = parseInt(decode(…)) + …; if (sum === right) break; else table.push(table.shift()) } catch { table.push(table.shift()) }
//
// One term that is no number decides a round, so the others need not be decrypted. That saves most of the work.
func isRotation(s *ast.TryStatement) bool {
	if s.Catch == nil || len(s.Catch.Body.List) != 1 || len(s.Body.List) != 2 {
		return false
	}
	choice, ok := s.Body.List[1].(*ast.IfStatement)
	return ok && rotates(choice.Alternate) && rotates(s.Catch.Body.List[0])
}

func rotates(statement ast.Statement) bool {
	if block, ok := statement.(*ast.BlockStatement); ok && len(block.List) == 1 {
		statement = block.List[0]
	}
	s, ok := statement.(*ast.ExpressionStatement)
	if !ok {
		return false
	}
	push := callOf(s.Expression, "push")
	return push != nil && len(push.ArgumentList) == 1 && callOf(push.ArgumentList[0], "shift") != nil
}

// callOf returns an expression if it calls a method by its name in brackets.
func callOf(e ast.Expression, method unistring.String) *ast.CallExpression {
	call, ok := e.(*ast.CallExpression)
	if !ok {
		return nil
	}
	if member, ok := call.Callee.(*ast.BracketExpression); ok {
		if literal, ok := member.Member.(*ast.StringLiteral); ok && literal.Value == method {
			return call
		}
	}
	return nil
}

func (e *engine) onTerm(call goja.FunctionCall) goja.Value {
	if goja.IsNaN(call.Argument(0)) {
		panic(call.Argument(0))
	}
	return call.Argument(0)
}
