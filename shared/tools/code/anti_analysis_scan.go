package code

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"tribunal/shared/code/deobfuscate"
	"tribunal/shared/code/evasion"
	"tribunal/shared/code/image"
	"tribunal/shared/detect"
	"tribunal/shared/detect/signs"
	"tribunal/shared/formats/stringscan"
	"tribunal/shared/text/plural"
	"tribunal/shared/tools"
	"tribunal/shared/tools/executable"
)

const (
	// maxEvasionBytes is how much of a file, or of a program's data, is searched for names.
	maxEvasionBytes = 16 << 20
	// maxSignsOfKind keeps a sign that many functions share from crowding out the others.
	maxSignsOfKind = 40
)

type evasionOutput struct {
	tools.Facts
	Signs []signEntry `json:"signs,omitempty"`
}

type signEntry struct {
	Kind  string `json:"kind"`
	Value string `json:"value"`
	// Source is "code", "import", "string" or "hidden".
	Source   string `json:"source"`
	Where    string `json:"where,omitempty"`
	Function string `json:"function,omitempty"`
}

func antiAnalysisScan() tools.Tool {
	return tools.New(tools.Spec{
		Name: "anti_analysis_scan", Version: "3",
		Description: "Signs that the file looks for debuggers, analysis tools, virtual machines or sandboxes, in strings, imports and code, with checks of processors, memory and date, and long sleeps.",
	}, runAntiAnalysisScan)
}

type evasionScan struct {
	evasionOutput
	traits traitList
	kinds  map[string]int
	names  *signs.Evasion
}

func (s *evasionScan) add(sign evasion.Sign, source, where string) {
	if s.kinds[sign.Kind] >= maxSignsOfKind || slices.ContainsFunc(s.Signs, func(seen signEntry) bool {
		return strings.EqualFold(seen.Value, sign.Value) && seen.Source == source && seen.Function == hexOrEmpty(sign.Function)
	}) {
		return
	}
	s.kinds[sign.Kind]++
	s.Signs = append(s.Signs, signEntry{sign.Kind, strings.Clone(sign.Value), source, where, hexOrEmpty(sign.Function)})
	if source == "hidden" {
		s.traits.add("anti_analysis.hidden."+sign.Kind, sign.Function, sign.Value)
	} else {
		s.traits.add("anti_analysis."+sign.Kind, sign.Function, sign.Value)
	}
}

func runAntiAnalysisScan(ctx context.Context, file *tools.File, _ tools.NoArgs) (evasionOutput, error) {
	s := evasionScan{traits: traitList{maxValues: 16}, kinds: map[string]int{}, names: signs.EvasionOf(file.Vocabulary())}
	isProgram := slices.Contains(programTypes, file.FileType)
	ranges, note := [][2]int64{{0, file.Size}}, ""
	var r *recovered
	if isProgram {
		var err error
		if r, err = loadRecovered(file, loadProgram); err == nil {
			s.readCode(r)
			ranges, note = outsideCode(r.Image, file.Size), r.unfinished()+bounded(r.Program)
		} else if !isNotApplicable(err) {
			return s.evasionOutput, err
		} else if checkReadable(file) != nil {
			note = " Only its imports and strings were searched, since its code could not be read."
		}
	}
	if r == nil && isProgram {
		imported, _ := executable.ImportedNames(file) // the format's own tool reports why it cannot be read
		for _, name := range imported {
			if kind := s.names.InAPI(name); kind != "" {
				s.add(evasion.Sign{Kind: kind, Value: name}, "import", "")
			}
		}
	}
	left, isCut := int64(maxEvasionBytes), false
	for _, span := range ranges {
		size := min(span[1]-span[0], left)
		left, isCut = left-size, isCut || size < span[1]-span[0]
		if err := stringscan.Scan(ctx, file, span[0], span[0]+size, func(found stringscan.String) bool {
			s.names.InText(found.Text, !isProgram, func(sign evasion.Sign, at int) { s.add(sign, "string", fmt.Sprintf("offset 0x%x", found.At(at))) })
			return true
		}); err != nil {
			return s.evasionOutput, err
		}
	}
	if isCut {
		note += fmt.Sprintf(" Names were sought in the first %d MB of data.", maxEvasionBytes>>20)
	}
	s.Traits = append(s.traits.list, s.manyNames()...)
	s.Summary = "No name of a debugger, analysis tool, virtual machine or sandbox was found."
	if r != nil {
		s.Summary += " Nor was code that reads the PEB, cpuid or the cycle counter, compares processors, memory or the date with a constant, or sleeps long." +
			" Other checks would not show."
	}
	if len(s.Signs) > 0 {
		s.Summary = plural.Count(len(s.Signs), "sign") + " of possible checks against analysis. Ordinary programs have some of these too."
	}
	s.Summary += note
	return s.evasionOutput, nil
}

// readCode notes what the program's own functions do, import and hide. Its runtime's are no evidence.
func (s *evasionScan) readCode(r *recovered) {
	for _, sign := range slices.Concat(evasion.InCode(r.Program), r.trace.Signs) {
		s.add(sign, "code", image.Hex(sign.Addr))
	}
	for _, f := range r.Own() {
		for _, name := range f.Imports {
			if kind := s.names.InAPI(name); kind != "" {
				s.add(evasion.Sign{Kind: kind, Value: name, Function: f.Start}, "import", "")
			}
		}
	}
	for _, h := range r.hashes {
		s.names.InText(h.Name, true, func(sign evasion.Sign, _ int) {
			calls := r.callsOf(h.Name)
			for _, call := range calls {
				sign.Function = call.Function
				s.add(sign, "hidden", image.Hex(call.Site))
			}
			if len(calls) == 0 {
				sign.Function = h.Function
				s.add(sign, "hidden", image.Hex(h.Addr))
			}
		})
	}
	for _, decoded := range r.strings {
		s.names.InText(decoded.Text, true, func(sign evasion.Sign, _ int) {
			source := "hidden"
			if len(decoded.Functions) > 0 {
				sign.Function = decoded.Functions[0]
			}
			if decoded.Scheme == deobfuscate.Stack && (sign.Kind == "virtual_machine_vendor" || sign.Value == "ptrace") {
				source = "string"
			}
			s.add(sign, source, hexOrEmpty(decoded.Addr))
		})
	}
}

// manyNames is a trait for a file that names several tools, guests or sandboxes, as a list to check against does.
func (s *evasionScan) manyNames() []detect.Trait {
	const many = 4
	var names []string
	for _, sign := range s.Signs {
		if sign.Kind == "analysis_tools" || sign.Kind == "virtual_machine" || sign.Kind == "sandbox" {
			names = append(names, sign.Value)
		}
	}
	if names = few(names, many+2); len(names) < many {
		return nil
	}
	return []detect.Trait{{ID: "anti_analysis.checklist", Values: names}}
}

// outsideCode returns the ranges of the file that are not in a section of code, which holds no names.
func outsideCode(m *image.Image, size int64) (ranges [][2]int64) {
	const smallCode = 1 << 20
	var at int64
	for _, s := range m.Segments {
		if (s.Code && s.Name != "" || s.Metadata && m.Go) && len(s.Data) > smallCode && s.Offset >= at {
			ranges, at = append(ranges, [2]int64{at, s.Offset}), s.Offset+int64(len(s.Data))
		}
	}
	return append(ranges, [2]int64{at, size})
}
