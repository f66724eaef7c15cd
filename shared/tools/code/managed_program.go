package code

import (
	"slices"
	"strconv"
	"strings"

	"tribunal/shared/code/interpret/cil"
	"tribunal/shared/code/managed"
	"tribunal/shared/detect/traitbook"
	"tribunal/shared/formats/dotnet"
	"tribunal/shared/formats/pe"
	"tribunal/shared/tools"
)

// maxLiteral is how many characters of a string are searched or matched.
const maxLiteral = 4096

// assembly is a .NET program with what its code decodes. A method's address is its token.
type assembly struct {
	*managed.Index
	*cil.Result
	file       *tools.File
	vocabulary *traitbook.Book
	decodedIn  map[dotnet.Token][]cil.Decoded
}

// loadAssembly returns nil for a file without .NET methods. pe_info says what is wrong with metadata that cannot be read.
func loadAssembly(file *tools.File) *assembly {
	if file.FileType != "pe" {
		return nil
	}
	a, _ := tools.Memo(file, "code-assembly", func() (*assembly, error) {
		program, err := pe.Read(file, file.Size)
		if err != nil {
			return nil, err
		}
		metadata, err := dotnet.Read(program)
		if err != nil {
			return nil, err
		}
		a := &assembly{Index: managed.Build(metadata.Code()), file: file, vocabulary: file.Vocabulary(), decodedIn: map[dotnet.Token][]cil.Decoded{}}
		if len(a.All) == 0 && len(a.Module.Unread) == 0 {
			return nil, nil
		}
		a.Result = cil.Interpret(a.Index, file.Size)
		for _, d := range a.Decoded {
			a.decodedIn[d.Method] = append(a.decodedIn[d.Method], d)
		}
		return a, nil
	})
	return a
}

// Interpreted returns what a .NET assembly's code decodes and would do, or nil for any other file.
func Interpreted(file *tools.File) *cil.Result {
	if a := loadAssembly(file); a != nil {
		return a.Result
	}
	return nil
}

func (r reference) token() (dotnet.Token, bool) {
	written := strings.ToLower(strings.TrimSpace(string(r)))
	n, err := strconv.ParseUint(strings.TrimPrefix(written, "0x"), 16, 32)
	return dotnet.Token(n), err == nil && strings.HasPrefix(written, "0")
}

// isNamed matches a full name with the whole of it or an end, where "." may stand for "::", in any case.
func isNamed(full, wanted string) bool {
	plain := func(name string) string { return strings.ToLower(strings.Replace(name, "::", ".", 1)) }
	before, matches := strings.CutSuffix(plain(full), plain(wanted))
	return matches && wanted != "" && (before == "" || strings.ContainsAny(before[len(before)-1:], "./!"))
}

// isOutside matches a method of another assembly, by its name or its type's, or a native function.
func isOutside(called *dotnet.Member, wanted string) bool {
	if called.Def == nil {
		return isNamed(called.FullName(), wanted) || isNamed(called.Owner.Name, wanted)
	}
	return called.Def.Import != nil && (isNamed(managed.Outside(called), wanted) || sameAPI(called.Def.Import.Name, wanted))
}

// methodsNamed returns the methods that a name may mean. Those of exactly that name come alone.
func (a *assembly) methodsNamed(name string) []*managed.Method {
	name = strings.TrimSpace(name)
	if lowered := strings.ToLower(name); a.Entry != nil && (lowered == "main" || lowered == "entry" || lowered == "entrypoint") {
		return []*managed.Method{a.Of(a.Entry)}
	}
	bare, _, hasParams := strings.Cut(name, "(")
	var exact, alike []*managed.Method
	for _, m := range a.All {
		switch {
		case m.Name == name || m.FullName() == name || hasParams && strings.HasSuffix(m.String(), name):
			exact = append(exact, m)
		case isNamed(m.FullName(), bare):
			alike = append(alike, m)
		}
	}
	if exact != nil {
		return exact
	}
	return alike
}

// methods returns those that a token, an address in a body or a name may mean. A name never wins over a number.
func (a *assembly) methods(r reference) []*managed.Method {
	token, isNumber := r.token()
	if !isNumber {
		return a.methodsNamed(string(r))
	}
	if m := a.At(token); m != nil {
		return []*managed.Method{m}
	}
	for _, m := range a.All {
		if m.HasIL && uint32(token) >= m.RVA && uint32(token)-m.RVA < m.Start-m.RVA+m.Size {
			return []*managed.Method{m}
		}
	}
	return nil
}

func (a *assembly) requiredMethod(r reference) (*managed.Method, error) {
	found := a.methods(r)
	if len(found) == 0 {
		return nil, tools.BadArgs("no method has that name or address; give a token such as 0x6000001, or Type::Method. function_index lists them, and xrefs finds the callers of a library's method")
	}
	if len(found) > 1 {
		var choices []string
		for _, m := range found[:min(len(found), maxListed/2)] {
			choices = append(choices, cil.Address(m.Token)+" "+shorten(m.String()))
		}
		return nil, tools.BadArgs("%d methods have that name; give the token of one: %s", len(found), strings.Join(choices, "; "))
	}
	return found[0], nil
}

func (a *assembly) literalsOf(m *managed.Method) []string {
	literals := make([]string, len(m.Literals))
	for i, token := range m.Literals {
		literals[i] = a.Text(token, maxLiteral)
	}
	return literals
}

// hiddenIn returns the strings that a method decodes, without those that it merely joins.
func (a *assembly) hiddenIn(m *managed.Method) (texts []string) {
	for _, d := range a.decodedIn[m.Token] {
		if d.Scheme != cil.Joined {
			texts = append(texts, d.Text)
		}
	}
	return texts
}

func outsideCalls(m *managed.Method) (names []string) {
	for _, called := range m.Calls {
		if name := managed.Outside(called); name != "" {
			names = append(names, name)
		}
	}
	return names
}

// functionsUsing is FunctionsUsing for methods.
func (a *assembly) functionsUsing(values []string) map[string][]string {
	const shortestPart = 4
	users := map[string][]string{}
	for _, m := range a.All {
		texts := a.literalsOf(m)
		for _, d := range a.decodedIn[m.Token] {
			texts = append(texts, d.Text)
		}
		held := strings.ToLower(strings.Join(texts, "\x00"))
		for _, value := range values {
			uses := len(value) >= shortestPart && strings.Contains(held, strings.ToLower(value)) ||
				slices.ContainsFunc(m.Calls, func(called *dotnet.Member) bool { return called.Def != nil && isOutside(called, value) })
			if address := cil.Address(m.Token); uses && len(users[value]) < maxListed && !slices.Contains(users[value], address) {
				users[value] = append(users[value], address)
			}
		}
	}
	return users
}

// bounded is the sentence that says what was left unread, or "".
func (a *assembly) bounded() string {
	if a.Skipped > 0 || len(a.Module.Unread) > 0 {
		return " The bound on work left some methods unread."
	}
	return ""
}
