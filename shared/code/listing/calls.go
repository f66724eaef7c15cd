package listing

import (
	"slices"
	"strconv"
	"strings"

	"tribunal/shared/code/emulate"
	"tribunal/shared/code/image"
	"tribunal/shared/code/index"
	"tribunal/shared/code/instruction"
	"tribunal/shared/code/trace"
	"tribunal/shared/text/distinct"
)

const (
	argumentSteps = 4_000_000
	mostCallees   = 8
)

// site is what is known of one call.
type site struct {
	names []string
	// unknown says that on some path the callee is none of those. walked says that a path came here at all.
	unknown, walked bool
	arguments       []emulate.Note
}

// sites walks f by itself, so that what it says of arguments holds for any caller. The names that only a caller's
// state reveals come from the walk of the whole program.
func (w Writer) sites(f *index.Function) map[uint64]*site {
	sites := map[uint64]*site{}
	at := func(addr uint64) *site {
		if sites[addr] == nil {
			sites[addr] = new(site)
		}
		return sites[addr]
	}
	walker := trace.NewWalker(w.Program, w.Hashes)
	walker.Assume(w.Trace.Slots)
	walker.OnCall = func(c *emulate.Call) {
		if c.Function.Start != f.Start {
			return
		}
		s := at(c.Site)
		switch {
		case c.API != "" && (c.Callee == nil || c.Callee.Thunk != ""):
			s.names = distinct.Append(s.names, c.API)
		case c.Callee != nil:
			s.names = distinct.Append(s.names, w.Name(c.Callee))
		default:
			s.unknown = true
		}
		s.merge(c.Notes(), c.Doubtful)
	}
	walker.Walk(f, argumentSteps)
	for _, c := range w.Trace.Calls {
		if c.Function == f.Start {
			s := at(c.Site)
			s.unknown = s.unknown && len(s.names) > 0
			s.names = distinct.Append(s.names, c.Name)
		}
	}
	return sites
}

// merge keeps the arguments that are the same on every path. A doubtful path spoils no text that the code built, since
// such a path may have run a decoder's branch for some other length.
func (s *site) merge(notes []emulate.Note, doubtful bool) {
	if !s.walked && !doubtful {
		s.walked, s.arguments = true, notes
	}
	for i, earlier := range s.arguments {
		if i < len(notes) && (notes[i] == earlier || doubtful && earlier.Text != "" && notes[i].Value == earlier.Value) {
			continue
		}
		s.arguments[i] = emulate.Note{}
		if i < len(notes) && earlier.Known && notes[i].Known && notes[i].Value == earlier.Value {
			s.arguments[i] = emulate.Note{Known: true, Value: earlier.Value, Local: earlier.Local, Changed: true}
		}
	}
}

func (w Writer) call(f *index.Function, step *instruction.Step, s *site) string {
	if s == nil {
		s = new(site)
	}
	name := w.callee(step, s)
	var written []string
	for _, arg := range s.arguments {
		written = append(written, w.argument(f, arg))
	}
	for len(written) > 0 && written[len(written)-1] == "?" {
		written = written[:len(written)-1]
	}
	if len(written) == 0 {
		return name
	}
	return name + "(" + strings.Join(written, ", ") + ")"
}

func (w Writer) callee(step *instruction.Step, s *site) string {
	if callee := w.Containing(step.Target); callee != nil {
		return w.Name(callee)
	}
	if name := w.Imports[step.Slot]; name != "" && step.Slot == step.Ref {
		return name
	}
	names := slices.Clone(s.names[:min(len(s.names), mostCallees)])
	if s.unknown || len(names) == 0 || len(names) < len(s.names) {
		names = append(names, "unknown")
	}
	return strings.Join(names, " or ")
}

func (w Writer) argument(f *index.Function, arg emulate.Note) string {
	addr := arg.Value - w.Base
	switch {
	case arg.Export != "":
		return arg.Export
	case arg.Text != "":
		return quote(arg.Text)
	case !arg.Known:
		return "?"
	case arg.Local:
		return "buffer"
	case w.Segment(addr) != nil && (slices.Contains(f.Refs, addr) || slices.Contains(f.Pointers, addr) || arg.Value > 0xffff):
		if note := w.describe(f, addr); note != "" && !arg.Changed {
			return note
		}
		return image.Hex(addr)
	}
	if note := w.constant(arg.Value); note != "" && arg.Value > 0xffffff {
		return note
	} else if arg.Value < 10 {
		return strconv.FormatUint(arg.Value, 10)
	}
	if w.Arch == image.X86 {
		return image.Hex(uint64(uint32(arg.Value)))
	}
	return image.Hex(arg.Value)
}
