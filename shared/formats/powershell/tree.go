// Package powershell parses PowerShell to a syntax tree. It is tolerant: a statement that does not parse is listed and passed over.
package powershell

// Node is a statement or an expression.
type Node interface{ Place() At }

// At is where a node stands: its first line, from one, and its bytes in the source.
type At struct{ Line, Start, End int }

// Place implements Node.
func (a At) Place() At { return a }

// Script is a whole source.
type Script struct {
	*Block
	// Unparsed are the places that were passed over.
	Unparsed []At
	// TooLarge is set when some of them passed a limit of size or nesting.
	TooLarge bool
}

// Block is a script, a function's body, or a script block in braces.
type Block struct {
	At
	Params []Param
	// Statements are those of the end block, or of a block without named parts.
	Begin, Process, Statements []Node
	// Text is the source between the braces.
	Text string
}

// Param declares a parameter or a property.
type Param struct {
	Name, Type       string
	Default          Node
	FromPipe, Static bool
}

// Pipeline is elements joined by |. The first may be an expression, and the others are commands.
// A lone command is a pipeline too, and a lone expression is not.
type Pipeline struct {
	At
	Elements []Node
}

// Command is a call of a cmdlet, a function or a program.
type Command struct {
	At
	// Operator is '&', '.' or zero.
	Operator byte
	Name     Node
	// Arguments are expressions and Parameters, in their order.
	Arguments    []Node
	Redirections []Redirection
}

// Parameter is -Name, or -Name:Value. A value after a space is the next argument.
type Parameter struct {
	At
	Name  string
	Value Node
}

// Redirection is such as > file or 2>&1, which has no target.
type Redirection struct {
	Operator string
	Target   Node
}

// Assignment has an operator such as = or +=.
type Assignment struct {
	At
	Target   Node
	Operator string
	Value    Node
}

// Clause is a branch of an If or a Switch. A default has no condition.
type Clause struct {
	Condition Node
	Body      []Node
}

// If is if, elseif and else. An elseif is an If in Else, and ?: is an If too.
type If struct {
	At
	Condition  Node
	Then, Else []Node
}

// Loop is for, while, do-while and do-until.
type Loop struct {
	At
	Label                  string
	First, Condition, Next Node
	TestsLast, Until       bool
	Body                   []Node
}

// ForEach is the foreach statement.
type ForEach struct {
	At
	Label, Variable string
	In              Node
	Body            []Node
}

// Switch compares with Operator, which is "eq", "like" or "match", with a "c" before it where case matters.
type Switch struct {
	At
	Label, Operator string
	Subject         Node
	Clauses         []Clause
}

// Try is try, and also trap, which has only a catch.
type Try struct {
	At
	Body, Finally []Node
	Catches       [][]Node
}

// Function declares a function, a filter or a method.
type Function struct {
	At
	Name   string
	Static bool
	Body   *Block
}

// Class declares a class, or an enumeration, whose values are static properties.
type Class struct {
	At
	Name, Base string
	Properties []Param
	Methods    []*Function
}

// Jump is return, exit, throw, break or continue.
type Jump struct {
	At
	Keyword string
	Value   Node
}

// Literal is a string, an int64 or a float64.
type Literal struct {
	At
	Value any
	// Word is the text of a literal that has no quotes, without its backticks.
	Word string
}

// Expandable is a string with variables or subexpressions in it.
type Expandable struct {
	At
	Parts []Node
}

// Variable's name is in lower case, and keeps a prefix such as "env:".
type Variable struct {
	At
	Name  string
	Splat bool
}

// Operation is operands with operators of one precedence between them, such as "+", "bxor" or "&&".
type Operation struct {
	At
	Operands  []Node
	Operators []string
}

// Unary has an operator such as "-", "not", "join" or "++".
type Unary struct {
	At
	Operator string
	Operand  Node
	After    bool
}

// Cast converts its operand. Without one it is the type itself.
type Cast struct {
	At
	Type    string
	Operand Node
}

// Member is a property, or a method if it is called.
type Member struct {
	At
	Object, Name   Node
	Static, Called bool
	Arguments      []Node
}

// Index is Object[Index].
type Index struct {
	At
	Object, Index Node
}

// Array is items joined by commas.
type Array struct {
	At
	Items []Node
}

// Group is ( ), $( ) or @( ), by its first character.
type Group struct {
	At
	Kind       byte
	Statements []Node
}

// Hash is @{ }.
type Hash struct {
	At
	Keys, Values []Node
}
