package team

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/expr-lang/expr"
	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/file"
	exprparser "github.com/expr-lang/expr/parser"
	"github.com/expr-lang/expr/vm"

	"tribunal/shared/text/lazy"
)

// Situation is what a condition can read.
type Situation struct {
	FileType string `expr:"file_type"`
	Platform string `expr:"platform"`
	Size     int    `expr:"size"`
	// ChildTypes are the file types found inside the sample.
	ChildTypes       []string `expr:"child_types"`
	HasSandboxReport bool     `expr:"has_sandbox_report"`
	HasPcap          bool     `expr:"has_pcap"`
	// CanAct is false when nothing in the file runs, or leads its reader somewhere.
	CanAct bool `expr:"can_act"`
	// FullySeen is false when the run so far has a gap.
	FullySeen bool                      `expr:"fully_seen"`
	Urgent    bool                      `expr:"urgent"`
	Stages    map[string]StageSituation `expr:"stages"`
}

// StageSituation is what a condition can read of an earlier stage.
type StageSituation struct {
	// Ran is true unless the stage was skipped.
	Ran        bool `expr:"ran"`
	Failed     bool `expr:"failed"`
	ClaimCount int  `expr:"claim_count"`
	// TechniqueIDs holds a sub-technique's parent too, so that "T1055" finds T1055.012.
	TechniqueIDs  []string `expr:"technique_ids"`
	MaxConfidence float64  `expr:"max_confidence"`
	// Verdict is that of a verdict stage in lower case, or "".
	Verdict string `expr:"verdict"`
	// SentOn is true of a first look that ran and did not clear the file, for any reason.
	SentOn bool `expr:"sent_on"`
}

// Condition is a stage's `when`.
type Condition struct {
	text string
	root ast.Node
}

// ParseCondition checks a condition's syntax, names and types.
func ParseCondition(text string) (Condition, error) { return conditions.get(text, parseCondition) }

// memo keeps what was made of a text, since each plan of each run reads the same few conditions.
type memo[T any] struct{ made sync.Map }

var (
	conditions memo[Condition]
	programs   memo[*vm.Program]
)

func (m *memo[T]) get(text string, build func(string) (T, error)) (T, error) {
	if known, ok := m.made.Load(text); ok {
		return known.(T), nil
	}
	value, err := build(text)
	if err == nil {
		m.made.Store(text, value)
	}
	return value, err
}

func parseCondition(text string) (Condition, error) {
	tree, err := exprparser.Parse(plainSyntax(text))
	if err == nil {
		ast.Walk(&tree.Node, visit(spellValues))
		_, err = compile(tree.Node, expr.AsBool())
	}
	if err != nil {
		if located, ok := errors.AsType[*file.Error](err); ok {
			err = errors.New(strings.ReplaceAll(located.Message, "type team.StageSituation", "a stage"))
		}
		return Condition{}, fmt.Errorf("the condition `%s` does not parse: %w; it can read %s, and of stages.<key> %s",
			text, err, namesOf[Situation](), namesOf[StageSituation]())
	}
	if err := checkValues(tree.Node); err != nil {
		return Condition{}, fmt.Errorf("in the condition `%s`, %w", text, err)
	}
	return Condition{text, tree.Node}, nil
}

func namesOf[T any]() string {
	var names []string
	for field := range reflect.TypeFor[T]().Fields() {
		names = append(names, field.Tag.Get("expr"))
	}
	return strings.Join(names, ", ")
}

func compile(node ast.Node, options ...expr.Option) (*vm.Program, error) {
	return expr.Compile(node.String(), append(options, expr.Env(Situation{}), expr.DisableAllBuiltins(), expr.EnableBuiltin("len"))...)
}

var syntaxTokens = lazy.Regexp(`"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|[A-Za-z_][\w.-]*|\S`)

// plainSyntax rewrites what people write and expr lacks: tuples after `in`, True and AND in any letter
// case, and stage keys with a hyphen.
func plainSyntax(text string) string {
	var closers []string
	previous := ""
	return syntaxTokens().ReplaceAllStringFunc(text, func(token string) string {
		afterIn := previous == "in"
		previous = strings.ToLower(token)
		switch parts := strings.SplitN(previous, ".", 3); {
		case token[0] == '"' || token[0] == '\'':
			return token
		case token == "(" && afterIn:
			closers = append(closers, "]")
			return "["
		case token == "(":
			closers = append(closers, ")")
		case token == ")" && len(closers) > 0:
			closer := closers[len(closers)-1]
			closers = closers[:len(closers)-1]
			return closer
		case len(parts) == 3 && parts[0] == "stages" && strings.Contains(parts[1], "-"):
			return fmt.Sprintf("stages[%q].%s", parts[1], parts[2])
		case token == "startsWith" || token == "endsWith":
			return token
		}
		return previous
	})
}

type visit func(*ast.Node)

func (v visit) Visit(node *ast.Node) { v(node) }

var techniquePattern = lazy.Regexp(`^t\d{4}(\.\d{3})?$`)

// spellValues gives string values the letter case of what they are compared with.
func spellValues(node *ast.Node) {
	text, ok := (*node).(*ast.StringNode)
	if !ok {
		return
	}
	text.Value = strings.ToLower(text.Value)
	if techniquePattern().MatchString(text.Value) {
		text.Value = strings.ToUpper(text.Value)
	}
}

// Stages lists the stages that the condition reads.
func (c Condition) Stages() []string {
	var keys []string
	ast.Walk(&c.root, visit(func(node *ast.Node) {
		if key, ok := stageKey(*node); ok && !slices.Contains(keys, key) {
			keys = append(keys, key)
		}
	}))
	return keys
}

func stageKey(node ast.Node) (string, bool) {
	member, ok := node.(*ast.MemberNode)
	if !ok || member.Node.String() != "stages" {
		return "", false
	}
	key, ok := member.Property.(*ast.StringNode)
	if !ok {
		return "", false
	}
	return key.Value, true
}

// Failure returns "" if the condition holds. Otherwise it names the part that failed, with the values that it read.
func (c Condition) Failure(situation Situation) string {
	parts := conjuncts(c.root)
	for _, part := range parts {
		holds, err := evaluate(part, situation)
		if err != nil {
			return fmt.Sprintf("`%s` could not be evaluated: %v", part, err)
		}
		if holds != true {
			if len(parts) == 1 {
				return fmt.Sprintf("the condition `%s` is false%s", c.text, valuesRead(part, situation))
			}
			return fmt.Sprintf("`%s` is false%s in the condition `%s`", part, valuesRead(part, situation), c.text)
		}
	}
	return ""
}

func evaluate(node ast.Node, situation Situation) (any, error) {
	program, err := programs.get(node.String(), func(string) (*vm.Program, error) { return compile(node) })
	if err != nil {
		return nil, err
	}
	return expr.Run(program, situation)
}

func conjuncts(node ast.Node) []ast.Node {
	if both, ok := node.(*ast.BinaryNode); ok && (both.Operator == "and" || both.Operator == "&&") {
		return append(conjuncts(both.Left), conjuncts(both.Right)...)
	}
	return []ast.Node{node}
}

func valuesRead(part ast.Node, situation Situation) string {
	var values []string
	ast.Walk(&part, visit(func(node *ast.Node) {
		_, isName := (*node).(*ast.IdentifierNode)
		if member, ok := (*node).(*ast.MemberNode); ok {
			_, isName = stageKey(member.Node)
		}
		if name := (*node).String(); isName && name != "stages" && *node != part {
			if value, err := evaluate(*node, situation); err == nil {
				values = append(values, fmt.Sprintf("%s is %v", name, value))
			}
		}
	}))
	if len(values) == 0 {
		return ""
	}
	return " (" + strings.Join(slices.Compact(values), ", ") + ")"
}
