package validate

import (
	"encoding/json"
	"slices"

	"tribunal/shared/evidence/ledger"
	"tribunal/shared/text/literal"
)

// function is what all the entries say of one function of a program.
type function struct {
	address, entry string
	// names holds its address and each name that an entry gives it, and body what it calls and refers to.
	names, body literal.Text
	callees     []*function
	// isWhole is set when nothing that it calls is left out.
	isWhole bool
}

// functionRecord is a row of function_index, or the output of read_function.
type functionRecord struct {
	Address, Function, Name  string
	Pages                    int
	Lines                    []string
	Callees, Imports, Hidden []string
	Calls                    []string `json:"calls_resolved"`
	entry                    ledger.Entry
}

// mostLinks is how long a list in a row of function_index can be. One of that length may have been cut.
const mostLinks = 16

func (r functionRecord) isWhole() bool {
	if r.Lines != nil {
		return r.Pages == 1
	}
	return max(len(r.Callees), len(r.Imports), len(r.Hidden), len(r.Calls)) < mostLinks
}

func (c *Checker) functionRecords() (records []functionRecord) {
	for _, entry := range c.Evidence {
		var output struct {
			functionRecord
			Functions []functionRecord
		}
		isCode := entry.Tool == "function_index" || entry.Tool == "read_function"
		if !isCode || !entry.OK || entry.Target.SHA256 != c.Files[0].SHA256 || json.Unmarshal(entry.Output, &output) != nil {
			continue
		}
		output.Address = output.Function
		for _, record := range append(output.Functions, output.functionRecord) {
			if record.entry = entry; record.Address != "" {
				records = append(records, record)
			}
		}
	}
	return records
}

// functions gathers the sample's own. A file inside it has other functions at the same addresses, so then nothing is known.
func (c *Checker) functions() []*function {
	if c.known != nil || slices.ContainsFunc(c.Evidence, c.readsAnotherProgram) {
		return c.known
	}
	byName, names, bodies := map[string]*function{}, map[*function][]string{}, map[*function][]string{}
	for _, record := range c.functionRecords() {
		f := byName[record.Address]
		if f == nil {
			f = &function{address: record.Address, entry: record.entry.ID}
			c.known = append(c.known, f)
		}
		byName[record.Address], byName[record.Name] = f, f
		f.isWhole = f.isWhole || record.isWhole()
		names[f] = append(names[f], record.Address, record.Name)
		bodies[f] = slices.Concat(bodies[f], record.Lines, record.Callees, record.Imports, record.Hidden, record.Calls)
	}
	for _, f := range c.known {
		f.names, f.body = literal.NewText(names[f]...), literal.NewText(bodies[f]...)
		for _, word := range literal.Words(bodies[f]) {
			if callee := byName[word]; callee != nil {
				f.callees = append(f.callees, callee)
			}
		}
	}
	return c.known
}

func (c *Checker) readsAnotherProgram(entry ledger.Entry) bool {
	return entry.OK && entry.Tool == "read_function" && entry.Target.SHA256 != c.Files[0].SHA256
}

// showsFunction reports whether an entry holds the function's own code, under any of its names. A call to it is not enough.
func (c *Checker) showsFunction(entry ledger.Entry, name string) bool {
	var shown, asked struct{ Function, Name string }
	if json.Unmarshal(entry.Output, &shown) != nil {
		return false
	}
	_ = json.Unmarshal(entry.Args, &asked) // the tool took this for the function, so it is one of its names
	spellings := []literal.Text{literal.NewText(shown.Function, shown.Name, asked.Function)}
	for _, f := range c.functions() {
		if f.address == shown.Function {
			spellings = append(spellings, f.names)
		}
	}
	written := append(literal.In(name), literal.Value{Kind: literal.Address, Text: "0x" + name})
	written = slices.DeleteFunc(written, func(value literal.Value) bool { return value.Kind != literal.Address })
	written = append(written, literal.Value{Kind: literal.API, Text: name})
	return slices.ContainsFunc(spellings, func(names literal.Text) bool {
		return slices.ContainsFunc(written, func(value literal.Value) bool { return names.Holds(value, c.imageBases()...) })
	})
}
