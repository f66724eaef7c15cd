package command

import (
	"errors"
	"io"
	"runtime"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// shallowReader fails once the parser that reads from it is deep in recursion, which that parser does not bound.
type shallowReader struct{ io.Reader }

func (s shallowReader) Read(p []byte) (int, error) {
	const mostFrames = 5000
	if runtime.Callers(mostFrames, make([]uintptr, 1)) > 0 {
		return 0, errors.New("nested too deeply")
	}
	return s.Reader.Read(p)
}

func (r *reader) shell(source string) (out value) {
	source = strings.ToValidUTF8(strings.ReplaceAll(source, "\r\n", "\n"), "?")
	r.source = source
	end, failed := 0, false
	// The parser may go on after an error, so the loop cannot be left early.
	for statement, err := range syntax.NewParser().StmtsSeq(shallowReader{strings.NewReader(source)}) {
		failed = failed || err != nil
		if failed {
			continue
		}
		out = r.statement(statement, value{})
		end = min(max(end, int(statement.End().Offset())), len(source))
	}
	if !failed {
		return out
	}
	r.Loose = true
	return r.batch(strings.Repeat("\n", strings.Count(source[:end], "\n"))+source[end:], true)
}

func (r *reader) statements(list []*syntax.Stmt, stdin value) value {
	var outs []value
	for _, statement := range list {
		if out := r.statement(statement, stdin); out.text != computed && out.text != "" {
			outs = append(outs, out)
		} else if len(out.from) > 0 {
			outs = append(outs, value{computed, out.from})
		}
	}
	return joined(outs, "\n")
}

func (r *reader) statement(s *syntax.Stmt, stdin value) value {
	if s == nil || !r.descend() {
		return value{}
	}
	defer r.ascend()
	r.at(int(s.Pos().Line()))
	for _, redirect := range s.Redirs {
		switch redirect.Op {
		case syntax.Hdoc, syntax.DashHdoc:
			stdin = r.word(redirect.Hdoc)
		case syntax.WordHdoc:
			stdin = r.word(redirect.Word)
		case syntax.RdrIn, syntax.RdrInOut:
			stdin = r.read(r.word(redirect.Word))
		}
	}
	out := r.shellCommand(s.Cmd, stdin)
	for _, redirect := range s.Redirs {
		operator := redirect.Op.String()
		if !strings.Contains(operator, ">") || redirect.Op == syntax.RdrInOut {
			continue
		}
		if path := r.word(redirect.Word).text; strings.Trim(path, "0123456789-") != "" {
			r.write(operator, path, out)
			if redirect.N == nil || redirect.N.Value == "1" {
				out = value{}
			}
		}
	}
	return out
}

func (r *reader) shellCommand(command syntax.Command, stdin value) value {
	switch c := command.(type) {
	case nil:
	case *syntax.CallExpr:
		return r.simpleCommand(c, stdin)
	case *syntax.BinaryCmd:
		left := r.statement(c.X, stdin)
		if c.Op == syntax.Pipe || c.Op == syntax.PipeAll {
			return r.statement(c.Y, value{first(left.text, computed), left.from})
		}
		right := r.statement(c.Y, stdin)
		return value{first(right.text, left.text), merged(left.from, right.from)}
	case *syntax.Block:
		return r.statements(c.Stmts, stdin)
	case *syntax.Subshell:
		return r.statements(c.Stmts, stdin)
	case *syntax.WhileClause:
		defer r.repeat()()
		r.statements(c.Cond, stdin)
		return r.statements(c.Do, value{})
	case *syntax.ForClause:
		if loop, ok := c.Loop.(*syntax.WordIter); ok {
			r.assign(loop.Name.Value, joined(r.words(loop.Items), " "))
		}
		defer r.repeat()()
		return r.statements(c.Do, value{})
	case *syntax.FuncDecl:
		if c.Name != nil {
			r.functions[Name(c.Name.Value)] = true
		}
		r.statement(c.Body, value{})
	case *syntax.DeclClause:
		r.assignments(c.Args, c.Variant.Value == "export")
	default:
		r.statementsWithin(c)
	}
	return value{}
}

// statementsWithin reads the commands in any other piece of syntax.
func (r *reader) statementsWithin(node syntax.Node) (out value) {
	syntax.Walk(node, func(inner syntax.Node) bool {
		statement, isStatement := inner.(*syntax.Stmt)
		if isStatement {
			out.from = merged(out.from, r.statement(statement, value{}).from)
		}
		return !isStatement
	})
	return out
}

func (r *reader) simpleCommand(c *syntax.CallExpr, stdin value) value {
	r.assignments(c.Assigns, len(c.Args) > 0)
	words := r.words(c.Args)
	if len(words) == 0 {
		return value{}
	}
	// A variable that holds a command with its options is split into words.
	if _, isVariable := c.Args[0].Parts[0].(*syntax.ParamExp); isVariable && strings.Contains(words[0].text, " ") {
		var split []value
		for field := range strings.FieldsSeq(words[0].text) {
			split = append(split, value{field, words[0].from})
		}
		words = append(split, words[1:]...)
	}
	command := callOf(words, stdin)
	command.written = r.written(int(c.Args[0].Pos().Offset()), int(c.Args[0].End().Offset()))
	if command.program.text == "read" {
		for _, name := range command.paths() {
			r.assign(name, value{from: stdin.from})
		}
	}
	return r.run(command)
}

func (r *reader) assignments(list []*syntax.Assign, exported bool) {
	for _, a := range list {
		if a.Name == nil || a.Naked {
			continue
		}
		v := r.word(a.Value)
		if a.Array != nil {
			var items []value
			for _, element := range a.Array.Elems {
				items = append(items, r.word(element.Value))
			}
			v = joined(items, " ")
		}
		name := a.Name.Value
		if exported || strings.HasPrefix(name, "HIST") || name == "PROMPT_COMMAND" {
			r.setVariable("export", name, v)
		}
		if a.Append {
			v = joined([]value{r.variable(name, ""), v}, " ")
		}
		if !isOneOf(name, "IFS HOME PATH") {
			r.assign(name, v)
		}
	}
}

func (r *reader) words(list []*syntax.Word) (words []value) {
	for _, word := range list {
		v := r.word(word)
		for field := range strings.SplitSeq(v.text, "$IFS") {
			words = append(words, value{field, v.from})
		}
	}
	return words
}

func (r *reader) word(word *syntax.Word) value {
	if word == nil {
		return value{}
	}
	return r.wordParts(word.Parts, false)
}

func (r *reader) wordParts(parts []syntax.WordPart, quoted bool) value {
	values := make([]value, len(parts))
	for i, part := range parts {
		switch p := part.(type) {
		case *syntax.Lit:
			values[i].text = unescaped(p.Value, quoted)
		case *syntax.SglQuoted:
			values[i].text = p.Value
		case *syntax.DblQuoted:
			values[i] = r.wordParts(p.Parts, true)
		case *syntax.ParamExp:
			values[i] = r.parameter(p)
		case *syntax.CmdSubst:
			values[i] = r.substitution(p.Stmts)
		case *syntax.ProcSubst:
			values[i] = value{computed, r.substitution(p.Stmts).from}
		default:
			values[i] = value{computed, r.statementsWithin(p).from}
		}
	}
	return joined(values, "")
}

func (r *reader) substitution(list []*syntax.Stmt) value {
	out := r.statements(list, value{})
	return value{first(out.text, computed), out.from}
}

func (r *reader) parameter(p *syntax.ParamExp) value {
	if p.Param == nil || !r.descend() {
		return value{text: computed}
	}
	defer r.ascend()
	written := "$" + p.Param.Value
	v := r.variable(p.Param.Value, written)
	if p.Exp == nil {
		r.statementsWithin(p)
		return v
	}
	other := r.word(p.Exp.Word)
	if v.text == written && other.text != "" && strings.ContainsAny(p.Exp.Op.String(), "-=") {
		return other
	}
	return v
}

// unescaped drops the backslashes that the shell would.
func unescaped(literal string, quoted bool) string {
	if !strings.Contains(literal, `\`) {
		return literal
	}
	var out strings.Builder
	for i := 0; i < len(literal); i++ {
		if literal[i] == '\\' && i+1 < len(literal) && (!quoted || strings.IndexByte("$`\"\\", literal[i+1]) >= 0) {
			i++
		}
		out.WriteByte(literal[i])
	}
	return out.String()
}
