package code

import (
	"errors"
	"slices"
	"strings"

	"tribunal/shared/code/apihash"
	"tribunal/shared/code/apinames"
	"tribunal/shared/code/deobfuscate"
	"tribunal/shared/code/index"
	"tribunal/shared/detect/capability"
	"tribunal/shared/detect/traitbook"
	"tribunal/shared/tools"
)

// recovered is a program with what was found hidden in it.
type recovered struct {
	*index.Program
	vocabulary *traitbook.Book
	hashes     []apihash.Resolved
	strings    []deobfuscate.String
	// hiddenIn has the names and strings that were recovered from each function. concealed leaves out stack strings
	// that are of no note, since compilers make those unasked.
	hiddenIn, concealed map[uint64][]string
}

func loadHashes(file *tools.File) ([]apihash.Resolved, error) {
	return tools.Stored(file, "code-hashes-2", func() ([]apihash.Resolved, error) {
		p, err := loadProgram(file)
		if err != nil {
			return nil, err
		}
		return apihash.Resolve(p), nil
	})
}

func loadStrings(file *tools.File) (deobfuscate.Result, error) {
	return tools.Stored(file, "code-strings-2", func() (deobfuscate.Result, error) {
		p, err := loadProgram(file)
		if err != nil {
			return deobfuscate.Result{}, err
		}
		return deobfuscate.Recover(p), nil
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
	r := &recovered{Program: p, vocabulary: file.Vocabulary(), hashes: hashes, strings: concealed, hiddenIn: map[uint64][]string{}, concealed: map[uint64][]string{}}
	for _, s := range r.strings {
		for _, f := range s.Functions {
			if r.hiddenIn[f] = append(r.hiddenIn[f], s.Text); s.Scheme != deobfuscate.Stack || notableText(s.Text) || r.isAPI(s.Text) {
				r.concealed[f] = append(r.concealed[f], s.Text)
			}
		}
	}
	for _, h := range r.hashes {
		r.hiddenIn[h.Function] = append(r.hiddenIn[h.Function], h.Name)
		r.concealed[h.Function] = append(r.concealed[h.Function], h.Name)
	}
	return r, nil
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
		if f.Library && r.hiddenIn[f.Start] == nil {
			continue
		}
		names := slices.Concat(r.APIs(f), r.hiddenIn[f.Start])
		texts := strings.ToLower(strings.Join(slices.Concat(r.hiddenIn[f.Start], r.Strings(f)), "\x00"))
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
