package code

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"tribunal/shared/code/image"
	"tribunal/shared/code/index"
	"tribunal/shared/code/instruction"
	"tribunal/shared/text/distinct"
	"tribunal/shared/text/plural"
	"tribunal/shared/tools"
)

const maxXrefs = 200

type xrefsArgs struct {
	To reference `json:"to" jsonschema:"an address, a function's or API's name, or part of a plain or decoded string"`
}

type xrefsOutput struct {
	tools.Facts
	References []xref `json:"references,omitempty"`
}

type xref struct {
	Function string `json:"function"`
	Name     string `json:"name"`
	Library  bool   `json:"library,omitempty"`
	At       string `json:"at,omitempty"`
	// Kind is "call", "pointer", "import", "data", "string" or "decoded string". For an API that the program looks up, it
	// is "resolved call" where the API is called, and "hash" where it is only resolved.
	Kind  string `json:"kind"`
	Value string `json:"value"`
}

func xrefs() tools.Tool {
	return tools.New(tools.Spec{
		Name: "xrefs", Version: "3", FileTypes: programTypes,
		Description: "The places in code that call or refer to a function, an API (imported or hashed), an address or a string.",
	}, withIL(runXrefs, (*assembly).xrefs, mergeXrefs))
}

// crossReferences collects the references to one thing.
type crossReferences struct {
	*recovered
	scanner *instruction.Scanner
	found   []xref
	total   int
	// sought says what was looked for, in the program's own terms.
	sought string
}

func runXrefs(_ context.Context, file *tools.File, args xrefsArgs) (out xrefsOutput, err error) {
	r, err := loadRecovered(file, loadWholeProgram)
	if err != nil {
		return out, err
	}
	x := crossReferences{recovered: r, scanner: instruction.New(r.Image)}
	text := strings.TrimSpace(string(args.To))
	addr, isAddress, err := args.To.address(r.Program)
	switch f := args.To.named(r.Program); {
	case f != nil:
		x.toAddress(f.Start)
	case len(text) < 3:
		return out, tools.BadArgs("to must be an address, a name, or at least 3 characters of a string")
	case isAddress && err == nil:
		x.toAddress(addr)
	default:
		if x.toText(text); x.total == 0 && err != nil {
			return out, err
		}
	}
	out.References = x.found
	out.Summary = "No code was seen to refer to " + x.sought + ". A computed address would not show."
	if x.total > 0 {
		out.Summary = plural.Count(x.total, "reference") + " in code."
	}
	if x.total > len(x.found) {
		out.Summary += fmt.Sprintf(" %d are listed, the program's own code first.", len(x.found))
	}
	out.Summary += bounded(r.Program)
	return out, nil
}

func (x *crossReferences) add(f *index.Function, at uint64, kind, value string) {
	if x.total++; f != nil && len(x.found) < maxXrefs {
		x.found = append(x.found, xref{image.Hex(f.Start), x.Name(f), f.Library, hexOrEmpty(at), kind, shorten(value)})
	}
}

func (x *crossReferences) eachFunction(visit func(f *index.Function)) {
	for _, library := range []bool{false, true} {
		for i := range x.Functions {
			if f := &x.Functions[i]; f.Library == library && f.Thunk == "" {
				visit(f)
			}
		}
	}
}

// addSites adds the instructions of f that match, or f alone if the reference is by a route that none shows.
func (x *crossReferences) addSites(f *index.Function, kind, value string, matches func(*instruction.Step) bool) {
	before := x.total
	x.scanner.Each(f.Start, f.End, func(addr uint64, step *instruction.Step) bool {
		if matches(step) {
			x.add(f, addr, kind, value)
		}
		return true
	})
	if x.total == before {
		x.add(f, 0, kind, value)
	}
}

func (x *crossReferences) toAddress(addr uint64) {
	target := x.Containing(addr)
	if name := x.Imports[addr]; name != "" {
		x.toText(name)
		return
	} else if target != nil && target.Thunk != "" {
		x.toText(target.Thunk)
		return
	} else if target != nil {
		addr = target.Start
	}
	value := image.Hex(addr)
	x.sought = "the data at " + value
	if target != nil {
		x.sought = "the function at " + value
	}
	if name := x.trace.Slots[addr]; name != "" {
		x.toLookedUp(name)
	}
	x.eachFunction(func(f *index.Function) {
		if slices.Contains(f.Calls, addr) {
			x.addSites(f, "call", value, func(step *instruction.Step) bool { return step.Target == addr })
		}
		if slices.Contains(f.Pointers, addr) || target != nil && slices.Contains(x.TablePointers(f), addr) {
			x.addSites(f, "pointer", value, func(step *instruction.Step) bool { return step.Ref == addr })
		}
		for _, ref := range f.Refs {
			if pointed, _ := x.Pointer(ref); target == nil && (ref == addr || pointed == addr) {
				x.addSites(f, "data", value, func(step *instruction.Step) bool { return step.Ref == ref })
			}
		}
	})
	for _, s := range x.strings {
		for _, f := range s.Functions {
			if addr-s.Addr < uint64(s.Size) {
				x.add(x.Starting(f), 0, "decoded string", s.Text)
			}
		}
	}
}

// toLookedUp adds the calls of an API that the program looks up, and then the places that resolve it.
func (x *crossReferences) toLookedUp(wanted string) {
	for _, call := range x.trace.Calls {
		if sameAPI(call.Name, wanted) {
			x.add(x.Starting(call.Function), call.Site, "resolved call", call.Name)
		}
	}
	for _, h := range x.hashes {
		if !sameAPI(h.Name, wanted) {
			continue
		}
		x.sought = fmt.Sprintf("%s, whose hash is at %s", h.Name, image.Hex(h.Addr))
		if h.Function != 0 {
			x.add(x.Starting(h.Function), h.Addr, "hash", h.Name)
		}
	}
}

// describeText names a text only as the program has it, so that a caller's own words never pass for evidence.
func (x *crossReferences) describeText(wanted string) string {
	for _, name := range distinct.Sorted(slices.Collect(maps.Values(x.Imports))) {
		if sameAPI(name, wanted) {
			return "the import " + name
		}
	}
	for _, s := range x.strings {
		if strings.Contains(strings.ToLower(s.Text), strings.ToLower(wanted)) {
			return "the encoded string at " + image.Hex(s.Addr)
		}
	}
	return fmt.Sprintf("the text in `to`: it is no function's, import's or resolved API's name, and is in no plain string that code refers to, nor in any of %s",
		plural.Count(len(x.strings), "decoded string"))
}

func (x *crossReferences) toText(wanted string) {
	lowered := strings.ToLower(wanted)
	x.sought = x.describeText(wanted)
	x.toLookedUp(wanted)
	for _, s := range x.strings {
		for _, f := range s.Functions {
			if strings.Contains(strings.ToLower(s.Text), lowered) {
				x.add(x.Starting(f), 0, "decoded string", s.Text)
			}
		}
	}
	x.eachFunction(func(f *index.Function) {
		for _, name := range f.Imports {
			if sameAPI(name, wanted) {
				x.addSites(f, "import", name, func(step *instruction.Step) bool {
					callee := x.Starting(step.Target)
					return x.Imports[step.Slot] == name || callee != nil && callee.Thunk == name
				})
			}
		}
		for i, ref := range f.Refs {
			if text := x.TextAt(f, i); strings.Contains(strings.ToLower(text), lowered) {
				x.addSites(f, "string", text, func(step *instruction.Step) bool { return step.Ref == ref })
			}
		}
	})
}
