package code

import (
	"errors"
	"slices"
	"strings"

	"tribunal/shared/code/apihash"
	"tribunal/shared/code/apinames"
	"tribunal/shared/code/deobfuscate"
	"tribunal/shared/code/index"
	"tribunal/shared/code/trace"
	"tribunal/shared/detect/capability"
	"tribunal/shared/detect/traitbook"
	"tribunal/shared/text/distinct"
	"tribunal/shared/text/plural"
	"tribunal/shared/tools"
)

// recovered is a program with what was found hidden in it.
type recovered struct {
	*index.Program
	vocabulary *traitbook.Book
	hashes     []apihash.Resolved
	strings    []deobfuscate.String
	trace      trace.Result
	// decodedIn has the strings that were recovered from each function. concealed has those and the hashed names that it
	// calls or resolves, without the stack strings that are of no note, since compilers make those unasked.
	decodedIn, concealed map[uint64][]string
	// calledIn has the APIs that each function calls by an address that the program looked up. resolvedIn has those whose
	// hash it holds or reads.
	calledIn, resolvedIn map[uint64][]string
}

func loadHashes(file *tools.File) ([]apihash.Resolved, error) {
	return tools.Stored(file, "code-hashes-3", func() ([]apihash.Resolved, error) {
		p, err := loadProgram(file)
		if err != nil {
			return nil, err
		}
		return apihash.Resolve(p), nil
	})
}

func loadStrings(file *tools.File) (deobfuscate.Result, error) {
	return tools.Stored(file, "code-strings-3", func() (deobfuscate.Result, error) {
		p, err := loadProgram(file)
		if err != nil {
			return deobfuscate.Result{}, err
		}
		return deobfuscate.Recover(p), nil
	})
}

func loadTrace(file *tools.File, hashes []apihash.Resolved, decoded []deobfuscate.String) (trace.Result, error) {
	return tools.Stored(file, "code-trace-1", func() (trace.Result, error) {
		p, err := loadProgram(file)
		if err != nil {
			return trace.Result{}, err
		}
		return trace.Program(p, hashes, slices.ContainsFunc(decoded, func(s deobfuscate.String) bool { return plainness(s) == 0 })), nil
	})
}

func loadRecovered(file *tools.File, load func(*tools.File) (*index.Program, error)) (*recovered, error) {
	p, err := load(file)
	if err != nil {
		return nil, err
	}
	decoded, err := loadStrings(file)
	if err != nil {
		return nil, err
	}
	hashes, err := loadHashes(file)
	if err != nil {
		return nil, err
	}
	concealed := slices.DeleteFunc(slices.Clone(decoded.Strings), func(s deobfuscate.String) bool { return s.Plain })
	traced, err := loadTrace(file, hashes, concealed)
	if err != nil {
		return nil, err
	}
	r := &recovered{Program: p, vocabulary: file.Vocabulary(), hashes: slices.Clone(hashes), strings: concealed, trace: traced}
	r.credit()
	return r, nil
}

// credit says what was found in each function.
func (r *recovered) credit() {
	r.decodedIn, r.concealed, r.calledIn, r.resolvedIn = map[uint64][]string{}, map[uint64][]string{}, map[uint64][]string{}, map[uint64][]string{}
	for _, s := range r.strings {
		for _, f := range s.Functions {
			r.decodedIn[f] = append(r.decodedIn[f], s.Text)
			if s.Scheme != deobfuscate.Stack || notableText(s.Text) || r.isAPI(s.Text) {
				r.concealed[f] = append(r.concealed[f], s.Text)
			}
		}
	}
	hashed := map[string]bool{}
	for i := range r.hashes {
		h := &r.hashes[i]
		if h.InTable {
			h.Function = r.trace.Readers[h.Addr]
		}
		hashed[h.Name] = true
		r.resolvedIn[h.Function] = distinct.Append(r.resolvedIn[h.Function], h.Name)
		r.concealed[h.Function] = distinct.Append(r.concealed[h.Function], h.Name)
	}
	for _, call := range r.trace.Calls {
		r.calledIn[call.Function] = distinct.Append(r.calledIn[call.Function], call.Name)
		if hashed[call.Name] {
			r.concealed[call.Function] = distinct.Append(r.concealed[call.Function], call.Name)
		}
	}
}

// callsOf returns the calls of an API that the program looked up.
func (r *recovered) callsOf(api string) []trace.Call {
	return slices.DeleteFunc(slices.Clone(r.trace.Calls), func(call trace.Call) bool { return call.Name != api })
}

// usedIn returns what a function calls by a looked-up address and what it decodes. It adds the hashes in its own code,
// if no call of those was seen anywhere.
func (r *recovered) usedIn(function uint64) []string {
	used := slices.Concat(r.calledIn[function], r.decodedIn[function])
	for i := 0; i < len(r.hashes) && r.resolvedIn[function] != nil; i++ {
		if h := r.hashes[i]; h.Function == function && !h.InTable && len(r.callsOf(h.Name)) == 0 {
			used = append(used, h.Name)
		}
	}
	return used
}

// unfinished is the sentence that says what the walk of the program left out, or "".
func (r *recovered) unfinished() string {
	if r.trace.Unfinished == 0 {
		return ""
	}
	return " The bound on work left " + plural.Count(r.trace.Unfinished, "function") + " not wholly followed."
}

func (r *recovered) isAPI(text string) bool {
	return capability.Notable(r.vocabulary, text) || apinames.IsFunction(text)
}

func isNotApplicable(err error) bool {
	reason, ok := errors.AsType[*tools.Error](err)
	return ok && reason.Status == tools.StatusNotApplicable
}

// hiddenAPIs returns the names, hashed or encoded, that the program does not also import.
func hiddenAPIs(file *tools.File, imported []string) ([]string, error) {
	r, err := loadRecovered(file, loadProgram)
	if err != nil {
		return nil, err
	}
	var names []string
	for _, h := range r.hashes {
		if h.Module != "" {
			names = append(names, h.Name)
		}
	}
	for _, s := range r.strings {
		// A compiler may put a word such as "connect" on the stack for its own reasons.
		if r.isAPI(s.Text) && (s.Scheme != deobfuscate.Stack || s.Text != strings.ToLower(s.Text)) {
			names = append(names, s.Text)
		}
	}
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool { return slices.Contains(imported, name) }), nil
}

// sameAPI compares names without regard to case, or to an A or W that only one of them has.
func sameAPI(name, wanted string) bool {
	return strings.EqualFold(name, wanted) || strings.EqualFold(apinames.Stem(name), wanted)
}

// FunctionsUsing maps each value (an API's name, or a plain or decoded string) to the addresses of the program's own
// functions that use it. A string matches if it contains the value, whatever the case. Unused values are left out.
func FunctionsUsing(file *tools.File, values []string) (map[string][]string, error) {
	if a := loadAssembly(file); a != nil && (a.Entry != nil || !hasMachineCode(file)) {
		return a.functionsUsing(values), nil
	}
	const shortestPart, mostFunctions = 4, 16
	r, err := loadRecovered(file, loadProgram)
	if err != nil {
		return nil, err
	}
	lowered := make([]string, len(values))
	for i, value := range values {
		lowered[i] = strings.ToLower(value)
	}
	users := map[string][]string{}
	for i := range r.Functions {
		f := &r.Functions[i]
		hidden := r.usedIn(f.Start)
		if f.Library && len(hidden) == 0 {
			continue
		}
		names := slices.Concat(r.APIs(f), hidden)
		texts := strings.ToLower(strings.Join(slices.Concat(hidden, r.Strings(f)), "\x00"))
		for j, value := range values {
			uses := len(value) >= shortestPart && strings.Contains(texts, lowered[j]) ||
				slices.ContainsFunc(names, func(name string) bool { return sameAPI(name, value) })
			if address := hexOrEmpty(f.Start); uses && len(users[value]) < mostFunctions && !slices.Contains(users[value], address) {
				users[value] = append(users[value], address)
			}
		}
	}
	return users, nil
}
