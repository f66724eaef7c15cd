package code

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"tribunal/shared/code/interpret/cil"
	"tribunal/shared/code/managed"
	"tribunal/shared/detect"
	"tribunal/shared/detect/capability"
	"tribunal/shared/detect/signs"
	"tribunal/shared/formats/dotnet"
	"tribunal/shared/text/plural"
	"tribunal/shared/tools"
)

func (a *assembly) functionIndex(args indexArgs) (indexOutput, error) {
	out := indexOutput{Arch: "cil", Total: len(a.All), Pages: max(1, (len(a.All)+functionsPerPage-1)/functionsPerPage)}
	page := cmp.Or(args.Page, 1)
	if page < 1 || page > out.Pages {
		return out, tools.BadArgs("page must be from 1 to %d", out.Pages)
	}
	ranking := methodRanking{assembly: a, notable: map[*dotnet.Member]bool{}}
	interest := make(map[*managed.Method]int, len(a.All))
	for _, m := range a.All {
		interest[m] = ranking.interest(m)
	}
	ranked := slices.Clone(a.All)
	slices.SortStableFunc(ranked, func(x, y *managed.Method) int { return cmp.Compare(interest[y], interest[x]) })
	for _, m := range ranked[(page-1)*functionsPerPage : min(page*functionsPerPage, len(ranked))] {
		entry := functionEntry{Address: cil.Address(m.Token), Name: shorten(m.FullName()), Size: uint64(m.Size), Interest: interest[m], functionLinks: a.links(m), Notes: methodNotes(m)}
		out.Functions = append(out.Functions, entry)
		if values := ranking.highlights(m); page == 1 && len(out.Traits) < topFunctions && len(values) > 0 {
			out.Traits = append(out.Traits, detect.Trait{ID: "code.function_of_interest", Where: entry.Address, Values: values})
		}
	}
	out.Summary = fmt.Sprintf("%s of .NET code, in %s. A method's address is its token.", plural.Count(out.Total, "method"), plural.Count(len(a.Defs), "type"))
	if a.Entry != nil {
		out.Entry, out.Main = cil.Address(a.Entry.Token), cil.Address(a.Entry.Token)
		out.Summary += " The entry point is at " + out.Main + "."
	}
	out.Summary += a.bounded()
	return out, nil
}

type methodRanking struct {
	*assembly
	notable map[*dotnet.Member]bool
}

func (r methodRanking) notableCalls(m *managed.Method) (names []string) {
	for _, called := range m.Calls {
		is, known := r.notable[called]
		if !known {
			is = called.Def == nil && signs.DotNet(r.vocabulary).OfCall(called.Owner.Name, called.Name) != "" ||
				called.Def != nil && called.Def.Import != nil && capability.Notable(r.vocabulary, called.Def.Import.Name)
			r.notable[called] = is
		}
		if is {
			names = append(names, managed.Outside(called))
		}
	}
	return names
}

func (r methodRanking) notableTexts(m *managed.Method) []string {
	return slices.DeleteFunc(r.literalsOf(m), func(text string) bool { return !notableText(text) })
}

func (r methodRanking) interest(m *managed.Method) int {
	if !m.HasIL {
		return 0
	}
	score := 1 + 12*min(len(r.hiddenIn(m)), 5) + 4*len(methodNotes(m)) + min(len(m.Calls), 3)
	if m.Member == r.Entry {
		score += 8
	}
	return score + 5*min(len(r.notableCalls(m)), 5) + 4*min(len(r.notableTexts(m)), 4)
}

func (r methodRanking) highlights(m *managed.Method) []string {
	return few(slices.Concat(r.hiddenIn(m), r.notableCalls(m), r.notableTexts(m)), 4)
}

func methodNotes(m *managed.Method) (found []string) {
	if m.Xors && m.Loops {
		found = append(found, "xor and a loop")
	}
	if m.Fault != nil {
		found = append(found, "not valid IL")
	}
	return found
}

func (a *assembly) links(m *managed.Method) functionLinks {
	links := functionLinks{Imports: few(outsideCalls(m), maxListed), Strings: few(a.literalsOf(m), maxListed/2), Hidden: few(a.hiddenIn(m), maxListed)}
	for _, caller := range m.Callers[:min(len(m.Callers), maxListed)] {
		links.Callers = append(links.Callers, cil.Address(caller.Token))
	}
	for _, called := range m.Calls {
		if callee := a.Of(called); callee != nil && len(links.Callees) < maxListed && !slices.Contains(links.Callees, cil.Address(callee.Token)) {
			links.Callees = append(links.Callees, cil.Address(callee.Token))
		}
	}
	return links
}

func (a *assembly) readFunction(args readArgs) (readOutput, error) {
	m, err := a.requiredMethod(args.Function)
	if err != nil {
		return readOutput{}, err
	}
	body, fault := a.Body(m.Member)
	out := readOutput{Function: cil.Address(m.Token), Name: m.FullName(), functionLinks: a.links(m), Pages: max(1, (len(body.Code)+linesPerPage-1)/linesPerPage)}
	page := cmp.Or(args.Page, 1)
	if page < 1 || page > out.Pages {
		return out, tools.BadArgs("page must be from 1 to %d", out.Pages)
	}
	out.Lines = heading(m, body)
	for i := (page - 1) * linesPerPage; i < min(page*linesPerPage, len(body.Code)); i++ {
		out.Lines = append(out.Lines, a.line(m, &body.Code[i]))
	}
	out.Summary = fmt.Sprintf("The method at %s has %s.", out.Function, plural.Count(len(body.Code), "IL instruction"))
	switch {
	case m.Import != nil:
		out.Summary += " It declares the native function " + shorten(managed.Outside(m.Member)) + "."
	case !m.HasIL:
		out.Summary += " It is abstract, or its code is native or the runtime's."
	case fault != nil:
		out.Summary += " The rest could not be read: " + fault.Error() + "."
	}
	if out.Pages > 1 {
		out.Summary += fmt.Sprintf(" This is page %d of %d.", page, out.Pages)
	}
	return out, nil
}

func heading(m *managed.Method, body *dotnet.Body) []string {
	const maxDeclared = 64
	lines := []string{".method " + m.String()}
	if base := m.Owner.Def; base != nil && base.Base.Kind != dotnet.Invalid && base.Base.Kind != dotnet.Object {
		lines[0] += " ; its type extends " + base.Base.String()
	}
	var locals []string
	for i, local := range body.Locals[:min(len(body.Locals), maxDeclared)] {
		locals = append(locals, fmt.Sprintf("[%d] %s", i, shorten(local.String())))
	}
	if locals != nil {
		lines = append(lines, ".locals ("+strings.Join(locals, ", ")+")")
	}
	for _, handler := range body.Handlers[:min(len(body.Handlers), maxDeclared)] {
		lines = append(lines, handler.String())
	}
	if len(body.Locals) > maxDeclared || len(body.Handlers) > maxDeclared {
		lines = append(lines, fmt.Sprintf("; only the first %d variables and handlers are shown", maxDeclared))
	}
	return lines
}

// line writes an instruction, with the token of a method that it names, and the strings that it was seen to give.
func (a *assembly) line(m *managed.Method, in *dotnet.Instruction) string {
	const maxShown, maxNotes = 400, 4
	line := a.Format(in, maxShown)
	if callee := a.Of(in.Member); callee != nil {
		line += " ; " + cmp.Or(managed.Outside(in.Member), cil.Address(callee.Token))
	}
	var given []string
	for _, d := range a.decodedIn[m.Token] {
		if d.Offset == in.Offset {
			given = append(given, d.Text)
		}
	}
	for _, text := range few(given, maxNotes) {
		line += " ; decoded " + strconv.Quote(text)
	}
	if len(given) > maxNotes {
		line += fmt.Sprintf(" and %d more", len(given)-maxNotes)
	}
	return line
}
