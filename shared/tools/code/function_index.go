package code

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"tribunal/shared/code/image"
	"tribunal/shared/code/index"
	"tribunal/shared/code/instruction"
	"tribunal/shared/detect"
	"tribunal/shared/detect/capability"
	"tribunal/shared/text/plural"
	"tribunal/shared/tools"
)

const (
	functionsPerPage = 400
	topFunctions     = 5
	maxListed        = 16
	maxListedCalls   = 64
)

type indexArgs struct {
	Page int `json:"page,omitempty" jsonschema:"from 1; a page has 400 functions, the most interesting first"`
}

type indexOutput struct {
	tools.Facts
	Arch      image.Arch      `json:"arch"`
	Entry     string          `json:"entry,omitempty"`
	Main      string          `json:"main,omitempty"`
	Total     int             `json:"total"`
	Pages     int             `json:"pages"`
	Functions []functionEntry `json:"functions"`
}

type functionEntry struct {
	Address  string `json:"address"`
	Name     string `json:"name"`
	Size     uint64 `json:"size"`
	Interest int    `json:"interest"`
	functionLinks
	Notes []string `json:"notes,omitempty"`
}

// functionLinks is what a function has to do with the rest of the program.
type functionLinks struct {
	Library bool     `json:"library,omitempty"`
	Callers []string `json:"callers,omitempty"`
	Callees []string `json:"callees,omitempty"`
	Imports []string `json:"imports,omitempty"`
	Strings []string `json:"strings,omitempty"`
	// CallsResolved are the APIs that it calls by an address that the program looked up. Resolves are those whose hash it
	// holds or reads, which it need not call.
	CallsResolved []string `json:"calls_resolved,omitempty"`
	Resolves      []string `json:"resolves,omitempty"`
	// Hidden are the strings that were recovered from it.
	Hidden []string `json:"hidden,omitempty"`
}

func functionIndex() tools.Tool {
	return tools.New(tools.Spec{
		Name: "function_index", Version: "3", FileTypes: programTypes,
		Description: "The program's functions, ranked by interest, with callers, callees, imports, resolved APIs and strings. Library code is marked.",
	}, withIL(runFunctionIndex, (*assembly).functionIndex, mergeIndexes))
}

func runFunctionIndex(_ context.Context, file *tools.File, args indexArgs) (indexOutput, error) {
	if err := checkReadable(file); err != nil {
		return indexOutput{}, err
	}
	r, err := loadRecovered(file, loadProgram)
	if err != nil {
		return indexOutput{}, err
	}
	out := indexOutput{Arch: r.Arch, Entry: hexOrEmpty(r.Entry), Main: hexOrEmpty(r.Main), Total: len(r.Functions)}
	out.Pages = max(1, (out.Total+functionsPerPage-1)/functionsPerPage)
	page := cmp.Or(args.Page, 1)
	if page < 1 || page > out.Pages {
		return out, tools.BadArgs("page must be from 1 to %d", out.Pages)
	}
	ranked, library := r.rank()
	for _, entry := range ranked[(page-1)*functionsPerPage : min(page*functionsPerPage, len(ranked))] {
		f := r.Read(entry.Function)
		out.Functions = append(out.Functions, functionEntry{image.Hex(f.Start), r.Name(f), f.End - f.Start, entry.interest, r.links(f), notes(f)})
		if page == 1 && len(out.Traits) < topFunctions && entry.interest > 1 {
			if values := r.highlights(f); len(values) > 0 {
				out.Traits = append(out.Traits, detect.Trait{ID: "code.function_of_interest", Where: image.Hex(f.Start), Values: values})
			}
		}
	}
	out.Summary = fmt.Sprintf("%s of %s code, of which %d are library or runtime code.", plural.Count(out.Total, "function"), r.Arch, library)
	if r.Main != 0 {
		out.Summary += " The main function is at " + out.Main + "."
	}
	out.Summary += bounded(r.Program)
	return out, nil
}

type rankedFunction struct {
	*index.Function
	interest int
}

// rank orders the functions by interest. Library code comes last, with none.
func (r *recovered) rank() (ranked []rankedFunction, library int) {
	var rest []rankedFunction
	for i := range r.Functions {
		f := &r.Functions[i]
		if f.Library {
			library++
		}
		if interest := r.interest(f); interest > 0 {
			ranked = append(ranked, rankedFunction{f, interest})
		} else {
			rest = append(rest, rankedFunction{f, 0})
		}
	}
	slices.SortStableFunc(ranked, func(a, b rankedFunction) int { return cmp.Compare(b.interest, a.interest) })
	return append(ranked, rest...), library
}

func (r *recovered) interest(f *index.Function) int {
	score := 12 * min(len(r.concealed[f.Start]), 5)
	if f.Library || f.Unread {
		return score
	}
	score += 1 + 4*len(notes(f)) + min(len(f.Imports), 3)
	if f.Start == r.Main {
		score += 8
	} else if r.Go && strings.HasPrefix(r.Names[f.Start], "main.") {
		score += 4
	}
	apis, texts := 0, 0
	for _, name := range r.APIs(f) {
		if r.notableAPI(name) {
			apis++
		}
	}
	for i := range f.Refs {
		if notableText(r.TextAt(f, i)) {
			texts++
		}
	}
	return score + 5*min(apis, 5) + 4*min(texts, 4)
}

func (r *recovered) notableAPI(name string) bool {
	for _, prefix := range []string{"os/exec.", "net.Dial", "net.Listen", "net/http.Get", "net/http.Post", "net/http.NewRequest", "syscall.NewLazyDLL", "crypto/aes.", "crypto/rc4."} {
		if strings.HasPrefix(name, prefix) {
			return true
		}
	}
	return capability.Notable(r.vocabulary, name)
}

func notableText(text string) bool {
	if len(text) < 6 {
		return false
	}
	for _, part := range []string{"://", `\CurrentVersion\`, ".exe", "/bin/", "/etc/", "/tmp/", "powershell", "cmd /c", `\\.\`, "User-Agent", "Mozilla/"} {
		if strings.Contains(text, part) {
			return true
		}
	}
	return false
}

func notes(f *index.Function) []string {
	var found []string
	for _, note := range []struct {
		present bool
		text    string
	}{
		{f.Shape&index.XorLoop != 0, "xor in a loop"},
		{f.Marks&instruction.PEB != 0, "reads the PEB"},
		{f.Marks&instruction.Timestamp != 0, "reads the cycle counter"},
		{f.Marks&instruction.CPUID != 0, "cpuid"},
		{f.Marks&instruction.Syscall != 0, "direct system call"},
	} {
		if note.present {
			found = append(found, note.text)
		}
	}
	return found
}

func (r *recovered) links(f *index.Function) functionLinks {
	links := functionLinks{
		Library: f.Library, Callees: hexes(f.Calls, maxListed), Imports: few(r.APIs(f), maxListed),
		Strings: few(r.Strings(f), maxListed/2), Hidden: few(r.decodedIn[f.Start], maxListed),
		CallsResolved: few(r.calledIn[f.Start], maxListedCalls), Resolves: few(r.resolvedIn[f.Start], maxListed),
	}
	callers := r.Callers(f)
	for _, caller := range callers[:min(len(callers), maxListed)] {
		links.Callers = append(links.Callers, image.Hex(caller.Start))
	}
	return links
}

// highlights are the few names and strings that say most about a function.
func (r *recovered) highlights(f *index.Function) []string {
	apis, texts := r.APIs(f), r.Strings(f)
	values := slices.Concat(r.usedIn(f.Start),
		slices.DeleteFunc(slices.Clone(apis), func(name string) bool { return !r.notableAPI(name) }),
		slices.DeleteFunc(slices.Clone(texts), func(text string) bool { return !notableText(text) }))
	if len(values) == 0 {
		values = slices.Concat(few(apis, 2), few(texts, 1))
	}
	return few(values, 4)
}
