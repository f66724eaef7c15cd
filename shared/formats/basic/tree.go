// Package basic parses VBScript and VBA to a syntax tree. It is tolerant: a line that does not parse is listed and passed over.
// Names in the tree are in lower case, unless a field says otherwise.
package basic

// Module is a script, a module of macros, a class or a record type.
type Module struct {
	Name       string
	Statements []Statement
	Procedures []*Procedure
	Classes    []*Module
	// Base is the first index of arrays.
	Base int
	// Unparsed are the lines that were passed over. TooLarge is set when some of them passed a limit.
	Unparsed []int
	TooLarge bool
}

// Procedure is a Sub, a Function, a Property or a Declare.
type Procedure struct {
	Name, Type string
	Params     []Param
	Body       []Statement
	// Writes is set for Property Let and Property Set.
	Writes, IsDefault bool
	// Export is the name, as written, of the library's function that is declared.
	Export string
}

// Param is a parameter. One that is Rest takes all further arguments.
type Param struct {
	Variable
	ByValue, Rest bool
}

// Variable is one name of a declaration.
type Variable struct {
	Name, Type     string
	IsArray, IsNew bool
	Bounds         []Range
	// Value is that of a constant, or a parameter's default.
	Value Expression
}

// Range is "From To To". An array's lone bound has no From.
type Range struct{ From, To Expression }

// Statement is an action at a line. The action is a pointer to one of the types from Declaration to Label, or an Apply.
type Statement struct {
	Line   int
	Action any
}

// Declaration is Dim, Const, ReDim and their kin.
type Declaration struct {
	Variables                  []Variable
	Resizes, Preserves, Static bool
}

// Assignment is Let or Set.
type Assignment struct {
	Target, Value Expression
	IsSet         bool
}

// If holds an ElseIf as an If in Else.
type If struct {
	Condition  Expression
	Then, Else []Statement
}

// Select is Select Case. Its cases are a chain of Ifs, whose conditions compare with Subject{}.
type Select struct {
	Subject Expression
	Cases   []Statement
}

// For counts, or with In goes through a collection.
type For struct {
	Counter            Expression
	From, To, Step, In Expression
	Body               []Statement
}

// Do is Do and While.
type Do struct {
	Condition        Expression
	Until, TestsLast bool
	Body             []Statement
}

// With gives its object to each Member that has none.
type With struct {
	Object Expression
	Body   []Statement
}

// Jump is "exit", "goto", "gosub", "return", "resume", "end" or "error", which is On Error.
type Jump struct{ Keyword, Target string }

// Label is a line's name or number.
type Label struct{ Name string }

// Expression is nil for an argument that is left out, or a pointer to one of the types below.
type Expression = any

// Literal is a string, an int64 or a float64.
type Literal struct{ Value any }

// Name is a variable, a constant or a procedure.
type Name struct{ Name, Written string }

// Member is Object.Name, whose name is as written.
type Member struct {
	Object Expression
	Name   string
}

// Apply is a call or an element of an array. The statements on files are calls of names such as "#open".
type Apply struct {
	Callee    Expression
	Arguments []Expression
	// Names has the name of each argument that is given with :=, by its place.
	Names map[int]string
}

// Operation is operands with operators of one precedence between them.
type Operation struct {
	Operands  []Expression
	Operators []string
}

// Unary is "-", "not", or "(" for an expression in parentheses.
type Unary struct {
	Operator string
	Operand  Expression
}

// New makes an object of a class, whose name is as written.
type New struct{ Class string }

// Subject is the value of the nearest Select.
type Subject struct{}
