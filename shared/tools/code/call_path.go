package code

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"tribunal/shared/code/apihash"
	"tribunal/shared/code/image"
	"tribunal/shared/code/index"
	"tribunal/shared/code/trace"
	"tribunal/shared/text/plural"
	"tribunal/shared/tools"
)

type pathArgs struct {
	From reference `json:"from" jsonschema:"a function's address or name"`
	To   reference `json:"to" jsonschema:"a function's address or name, or an API's name"`
}

type pathOutput struct {
	tools.Facts
	Reaches bool `json:"reaches"`
	// Certain says that each call on the path was seen, or that with no path, no call went unfollowed.
	Certain bool  `json:"certain"`
	Path    []hop `json:"path,omitempty"`
	// Unfollowed lists some of the reachable functions whose calls are not all known.
	Unfollowed []string `json:"unfollowed,omitempty"`
}

type hop struct {
	Function string `json:"function,omitempty"`
	Name     string `json:"name"`
	// By is how the hop before leads here.
	By string `json:"by,omitempty"`
}

func callPath() tools.Tool {
	return tools.New(tools.Spec{
		Name: "call_path", Version: "3", FileTypes: programTypes,
		Description: "A chain of calls from one function to another or to an API, or that there is none, and how certain that is.",
	}, withIL(runCallPath, (*assembly).callPath, mergePaths))
}

func runCallPath(_ context.Context, file *tools.File, args pathArgs) (out pathOutput, err error) {
	r, err := loadRecovered(file, loadWholeProgram)
	if err != nil {
		return out, err
	}
	from, err := args.From.requiredFunction(r.Program)
	if err != nil {
		return out, err
	}
	search := pathSearch{recovered: r, api: strings.TrimSpace(string(args.To))}
	if search.goal, err = args.To.function(r.Program); err != nil {
		return out, err
	} else if search.api == "" {
		return out, tools.BadArgs("to must be a function's address or name, or an API's name")
	}
	if search.goal != nil && search.goal.Thunk != "" {
		search.api, search.goal = search.goal.Thunk, nil
	}
	start := image.Hex(from.Start)
	if out.Path, _ = search.run(from, false); out.Path != nil {
		out.Reaches, out.Certain = true, true
		out.Summary = fmt.Sprintf("%s reaches %s by %s.", start, out.Path[len(out.Path)-1].Name, plural.Count(len(out.Path)-1, "call"))
		return out, nil
	}
	var reached []*index.Function
	if out.Path, reached = search.run(from, true); out.Path != nil {
		out.Reaches = true
		out.Summary = fmt.Sprintf("%s may reach %s: the path goes through a function pointer or a name that is looked up, and the call itself was not seen.",
			start, out.Path[len(out.Path)-1].Name)
		return out, nil
	}
	unfollowed := slices.DeleteFunc(slices.Clone(reached), search.isFollowed)
	for _, f := range unfollowed[:min(len(unfollowed), maxListed)] {
		out.Unfollowed = append(out.Unfollowed, image.Hex(f.Start))
	}
	out.Certain = len(unfollowed) == 0 && bounded(r.Program) == ""
	// The target is named only as the program has it, so that a caller's own words never pass for evidence.
	target := ""
	if search.goal != nil {
		target = " to " + image.Hex(search.goal.Start)
	} else if search.apiExists() {
		target = " to " + search.api
	}
	out.Summary = fmt.Sprintf("No path was found from %s%s, through %s.", start, target, plural.Count(len(reached), "function"))
	if len(unfollowed) > 0 {
		out.Summary += fmt.Sprintf(" That is not proof that there is none: in %d of them, some calls or jumps could not be followed.", len(unfollowed))
	} else if out.Certain {
		out.Summary += " None of them makes an indirect call, so it never reaches the target, unless by way of an imported library."
	}
	if search.goal == nil && !search.apiExists() {
		out.Summary += " No import, hidden name or function of the program has the target's name."
	}
	out.Summary += bounded(r.Program)
	return out, nil
}

// pathSearch looks for a function, or with no goal, for a use of an API.
type pathSearch struct {
	*recovered
	goal *index.Function
	api  string
}

// run searches breadth first. Loosely, it also follows function pointers and names that are looked up.
func (s pathSearch) run(from *index.Function, loosely bool) (path []hop, reached []*index.Function) {
	type arrival struct {
		from *index.Function
		by   string
	}
	arrivals := map[*index.Function]arrival{from: {}}
	reached = []*index.Function{from}
	for i := 0; i < len(reached); i++ {
		f := reached[i]
		if last, uses := s.usesAPI(f, loosely); uses || f == s.goal {
			if uses {
				path = append(path, last)
			}
			for ; f != nil; f = arrivals[f].from {
				path = append(path, hop{image.Hex(f.Start), s.Name(f), arrivals[f].by})
			}
			slices.Reverse(path)
			return path, reached
		}
		follow := func(addrs []uint64, by string) {
			for _, addr := range addrs {
				next := s.Starting(addr)
				if _, seen := arrivals[next]; next != nil && !seen {
					arrivals[next], reached = arrival{f, by}, append(reached, next)
				}
			}
		}
		if follow(f.Calls, "call"); loosely {
			follow(slices.Concat(f.Pointers, s.TablePointers(f)), "function pointer")
		}
	}
	return nil, reached
}

func (s pathSearch) usesAPI(f *index.Function, loosely bool) (hop, bool) {
	find := func(names []string, by string) (hop, bool) {
		if at := slices.IndexFunc(names, func(name string) bool { return sameAPI(name, s.api) }); at >= 0 && s.goal == nil {
			return hop{Name: names[at], By: by}, true
		}
		return hop{}, false
	}
	if last, ok := find(f.Imports, "import"); ok {
		return last, true
	}
	if last, ok := find(s.calledIn[f.Start], "resolved call"); ok || !loosely || s.goal != nil {
		return last, ok
	}
	// Where the calls of an API are known, a function that only names it is no path to it.
	if slices.ContainsFunc(s.trace.Calls, func(call trace.Call) bool { return sameAPI(call.Name, s.api) }) {
		return hop{}, false
	}
	if last, ok := find(s.usedIn(f.Start), "hashed or encoded name, with no call seen"); ok {
		return last, true
	}
	return find(s.Strings(f), "name in a string")
}

// isFollowed reports whether every call and jump of f is known.
func (s pathSearch) isFollowed(f *index.Function) bool {
	return f.Indirect == 0 && !f.Unread && !f.Partial && (f.Jumps == 0 || f.Jumps == len(s.Switches(f)))
}

func (s pathSearch) apiExists() bool {
	if slices.ContainsFunc(s.hashes, func(h apihash.Resolved) bool { return sameAPI(h.Name, s.api) }) {
		return true
	}
	for i := range s.Functions {
		if _, uses := s.usesAPI(&s.Functions[i], true); uses || sameAPI(s.Functions[i].Thunk, s.api) {
			return true
		}
	}
	return false
}
