package code

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"tribunal/shared/code/interpret/cil"
	"tribunal/shared/code/managed"
	"tribunal/shared/formats/dotnet"
	"tribunal/shared/text/plural"
	"tribunal/shared/tools"
)

// methodSearch finds the instructions that refer to one thing.
type methodSearch struct {
	*assembly
	// wanted is empty when the thing was given by its token.
	wanted, lowered string
	members         map[*dotnet.Member]bool
	verdicts        map[*dotnet.Member]bool
}

func (a *assembly) search(r reference) *methodSearch {
	s := &methodSearch{assembly: a, members: map[*dotnet.Member]bool{}, verdicts: map[*dotnet.Member]bool{}}
	for _, m := range a.methods(r) {
		s.members[m.Member] = true
	}
	if token, isNumber := r.token(); isNumber && a.Member(token) != nil {
		s.members[a.Member(token)] = true
	} else if !isNumber || len(s.members) == 0 {
		s.wanted = strings.TrimSpace(string(r))
		s.lowered = strings.ToLower(s.wanted)
	}
	return s
}

func (s *methodSearch) isMember(member *dotnet.Member) bool {
	is, known := s.verdicts[member]
	if !known {
		is = s.members[member] || s.members[member.Def] || isOutside(member, s.wanted) || member.IsField && isNamed(member.FullName(), s.wanted)
		s.verdicts[member] = is
	}
	return is
}

func (s *methodSearch) isIn(text string) bool {
	const shortestPart = 3
	return len(s.wanted) >= shortestPart && strings.Contains(strings.ToLower(text), s.lowered)
}

func (s *methodSearch) referencesIn(m *managed.Method) (found []xref) {
	add := func(offset uint32, kind, value string) {
		found = append(found, xref{Function: cil.Address(m.Token), Name: shorten(m.FullName()), At: dotnet.Label(offset), Kind: kind, Value: shorten(value)})
	}
	for _, d := range s.decodedIn[m.Token] {
		if s.isIn(d.Text) {
			add(d.Offset, "decoded string", d.Text)
		}
	}
	if !slices.ContainsFunc(slices.Concat(m.Calls, m.Pointers, m.Fields), s.isMember) && !slices.ContainsFunc(s.literalsOf(m), s.isIn) {
		return found
	}
	body, _ := s.Body(m.Member) // the index has the fault
	for _, in := range body.Code {
		if in.Op == dotnet.Ldstr && s.isIn(s.Text(dotnet.Token(in.Value), maxLiteral)) {
			add(in.Offset, "string", s.Text(dotnet.Token(in.Value), maxLiteral))
		} else if in.Member != nil && s.isMember(in.Member) {
			add(in.Offset, kindOfUse(in), cmp.Or(managed.Outside(in.Member), in.Member.FullName()))
		}
	}
	return found
}

func kindOfUse(in dotnet.Instruction) string {
	switch {
	case in.Op == dotnet.Stfld || in.Op == dotnet.Stsfld:
		return "write"
	case in.Member.IsField:
		return "data"
	case in.Op == dotnet.Ldftn || in.Op == dotnet.Ldvirtftn || in.Op == dotnet.Ldtoken:
		return "pointer"
	case managed.Outside(in.Member) != "":
		return "import"
	}
	return "call"
}

func (a *assembly) xrefs(args xrefsArgs) (out xrefsOutput, err error) {
	s, total := a.search(args.To), 0
	if len(s.members) == 0 && s.wanted == "" {
		return out, tools.BadArgs("to must be a token, the name of a method, a type or a field, or at least 3 characters of a string")
	}
	for _, m := range a.All {
		found := s.referencesIn(m)
		total += len(found)
		out.References = append(out.References, found[:min(len(found), maxXrefs-len(out.References))]...)
	}
	out.Summary = plural.Count(total, "reference") + " in code."
	if total == 0 {
		out.Summary = fmt.Sprintf("No instruction refers to %s. A virtual call or reflection would not show.", s.subject())
	} else if total > maxXrefs {
		out.Summary += fmt.Sprintf(" %d are listed.", maxXrefs)
	}
	out.Summary += a.bounded()
	return out, nil
}

// subject names what was sought only as the program has it, so that a caller's own words never pass for evidence.
func (s *methodSearch) subject() string {
	for _, m := range s.All {
		if s.members[m.Member] {
			return "the method at " + cil.Address(m.Token)
		}
	}
	return "a method, a field, a library's type or a string of that name"
}

// The ways in which one method leads to another.
const (
	byCall        = "call"
	byPointer     = "delegate"
	byOverride    = "virtual call"
	byConstructor = "static constructor"
)

func (a *assembly) callPath(args pathArgs) (out pathOutput, err error) {
	from, err := a.requiredMethod(args.From)
	if err != nil {
		return out, err
	}
	s, start := a.search(args.To), cil.Address(from.Token)
	if len(s.members) == 0 && s.wanted == "" {
		return out, tools.BadArgs("to must be a method's token or name, or the name of a library's method")
	}
	if out.Path, _ = s.path(from, false); out.Path != nil {
		out.Reaches, out.Certain = true, true
		out.Summary = fmt.Sprintf("%s reaches %s by %s.", start, out.Path[len(out.Path)-1].Name, plural.Count(len(out.Path)-1, "direct call"))
		return out, nil
	}
	var reached []*managed.Method
	if out.Path, reached = s.path(from, true); out.Path != nil {
		out.Reaches = true
		out.Summary = fmt.Sprintf("%s may reach %s: the path goes through a delegate, a virtual call or a static constructor.", start, out.Path[len(out.Path)-1].Name)
		return out, nil
	}
	unfollowed := slices.DeleteFunc(slices.Clone(reached), callsAreKnown)
	for _, m := range unfollowed[:min(len(unfollowed), maxListed)] {
		out.Unfollowed = append(out.Unfollowed, cil.Address(m.Token))
	}
	out.Certain = len(unfollowed) == 0 && a.bounded() == ""
	out.Summary = fmt.Sprintf("No path was found from %s to %s, through %s.", start, s.subject(), plural.Count(len(reached), "method"))
	if len(unfollowed) > 0 {
		out.Summary += fmt.Sprintf(" That is not proof that there is none: in %d of them, some calls could not be followed.", len(unfollowed))
	} else if out.Certain {
		out.Summary += " None of them calls indirectly, so it never reaches the target, unless by way of another assembly."
	}
	out.Summary += a.bounded()
	return out, nil
}

func callsAreKnown(m *managed.Method) bool {
	isIndirect := func(called *dotnet.Member) bool {
		return strings.Contains(called.Name, "Invoke") || called.Name == "CreateInstance" || strings.HasPrefix(called.Name, "Late") || called.Name == "CallByName"
	}
	isNative := m.RVA != 0 && !m.HasIL
	return !m.CallsIndirectly && m.Fault == nil && !m.Skipped && !isNative && !slices.ContainsFunc(m.Calls, isIndirect)
}

// path searches breadth first. Loosely, it also follows delegates, overrides and static constructors.
func (s *methodSearch) path(from *managed.Method, loosely bool) (path []hop, reached []*managed.Method) {
	type arrival struct {
		from *managed.Method
		by   string
	}
	arrivals, implied := map[*managed.Method]arrival{from: {}}, s.impliedCalls()
	reached = []*managed.Method{from}
	for i := 0; i < len(reached); i++ {
		m := reached[i]
		api := slices.IndexFunc(m.Calls, func(called *dotnet.Member) bool { return managed.Outside(called) != "" && s.isMember(called) })
		if api >= 0 || s.members[m.Member] {
			if !s.members[m.Member] {
				path = append(path, hop{Name: shorten(managed.Outside(m.Calls[api])), By: "import"})
			}
			for ; m != nil; m = arrivals[m].from {
				path = append(path, hop{Function: cil.Address(m.Token), Name: shorten(m.FullName()), By: arrivals[m].by})
			}
			slices.Reverse(path)
			return path, reached
		}
		follow := func(members []*dotnet.Member, by string) {
			for _, member := range members {
				next := s.Of(member)
				if _, seen := arrivals[next]; next != nil && !seen {
					arrivals[next], reached = arrival{m, by}, append(reached, next)
				}
			}
		}
		follow(m.Calls, byCall)
		if !loosely {
			continue
		}
		follow(m.Pointers, byPointer)
		for _, used := range slices.Concat(m.Calls, m.Pointers, m.Fields, []*dotnet.Member{m.Member}) {
			if used.HasThis && (used.Def == nil || used.Def.IsVirtual) && used != m.Member {
				follow(implied.overrides[used.Name], byOverride)
				delete(implied.overrides, used.Name)
			}
			follow(implied.constructors[used.Owner.Def], byConstructor)
		}
	}
	return nil, reached
}

// impliedCalls has the methods that run with no call that names them.
type impliedCalls struct {
	// overrides are the virtual methods, by the name under which they are called.
	overrides    map[string][]*dotnet.Member
	constructors map[*dotnet.TypeDef][]*dotnet.Member
}

func (a *assembly) impliedCalls() impliedCalls {
	implied := impliedCalls{map[string][]*dotnet.Member{}, map[*dotnet.TypeDef][]*dotnet.Member{}}
	for _, def := range a.Defs {
		for _, m := range def.Methods {
			if m.IsVirtual {
				implied.overrides[m.Name] = append(implied.overrides[m.Name], m)
			} else if m.Name == ".cctor" {
				implied.constructors[def] = []*dotnet.Member{m}
			}
		}
		for _, o := range def.Overrides {
			implied.overrides[o.Declared.Name] = append(implied.overrides[o.Declared.Name], o.Body)
		}
	}
	return implied
}
