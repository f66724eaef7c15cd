package powershell

import "slices"

// Walk visits a node and then, if visit reports true, those inside it.
func Walk(node Node, visit func(Node) bool) {
	if node == nil || !visit(node) {
		return
	}
	for _, child := range children(node) {
		Walk(child, visit)
	}
}

func children(node Node) []Node {
	switch n := node.(type) {
	case Script:
		return []Node{n.Block}
	case *Block:
		return slices.Concat(defaults(n.Params), n.Begin, n.Process, n.Statements)
	case *Pipeline:
		return n.Elements
	case *Command:
		nodes := append([]Node{n.Name}, n.Arguments...)
		for _, redirection := range n.Redirections {
			nodes = append(nodes, redirection.Target)
		}
		return nodes
	case *Parameter:
		return []Node{n.Value}
	case *Assignment:
		return []Node{n.Target, n.Value}
	case *If:
		return slices.Concat([]Node{n.Condition}, n.Then, n.Else)
	case *Loop:
		return append([]Node{n.First, n.Condition, n.Next}, n.Body...)
	case *ForEach:
		return append([]Node{n.In}, n.Body...)
	case *Switch:
		nodes := []Node{n.Subject}
		for _, clause := range n.Clauses {
			nodes = append(append(nodes, clause.Condition), clause.Body...)
		}
		return nodes
	case *Try:
		return slices.Concat(n.Body, slices.Concat(n.Catches...), n.Finally)
	case *Function:
		return []Node{n.Body}
	case *Class:
		nodes := defaults(n.Properties)
		for _, method := range n.Methods {
			nodes = append(nodes, method)
		}
		return nodes
	case *Jump:
		return []Node{n.Value}
	case *Expandable:
		return n.Parts
	case *Operation:
		return n.Operands
	case *Unary:
		return []Node{n.Operand}
	case *Cast:
		return []Node{n.Operand}
	case *Member:
		return append([]Node{n.Object, n.Name}, n.Arguments...)
	case *Index:
		return []Node{n.Object, n.Index}
	case *Array:
		return n.Items
	case *Group:
		return n.Statements
	case *Hash:
		return slices.Concat(n.Keys, n.Values)
	}
	return nil
}

func defaults(params []Param) []Node {
	var nodes []Node
	for _, param := range params {
		nodes = append(nodes, param.Default)
	}
	return nodes
}
