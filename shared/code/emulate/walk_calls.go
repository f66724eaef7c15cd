package emulate

import (
	"slices"
	"strings"

	"tribunal/shared/code/image"
	"tribunal/shared/code/index"
	"tribunal/shared/code/x86"
)

const (
	maxWalkDepth = 14
	// maxHelperDepth bounds the callees in a row that are run and not followed.
	maxHelperDepth = 5
	// fromTail is the return address of a call that is a jump.
	fromTail  = 0
	jumpToRAX = "\xff\xe0"
	// mostArguments is how many of a call's arguments are looked at.
	mostArguments = 10
)

// activation is a function that is running.
type activation struct {
	function *index.Function
	follows  bool
	helpers  int
	// context stands for the chain of callers. With lastFound, it makes each row of a table new ground.
	context   uint64
	lastFound export

	site                         *history
	callAt, returnTo, entryStack uint64
	saved                        [32]value
	given                        [mostArguments]uint64
	pushed                       int
	// hashed is the export whose hash the function was given. calledOut says that its result may be some API's.
	hashed    export
	calledOut bool
}

func (w *Walker) call(target value, returnTo uint64) bool {
	m := w.m
	name, f := m.callee(target)
	found := w.exportOf(target)
	if found != 0 {
		name = w.nameOf(found)
	}
	if f != nil && target.bits-m.program.Base != f.Start {
		name = ""
	}
	callee := activation{function: f, callAt: m.pc, returnTo: returnTo, saved: m.general, pushed: m.pushed, site: w.arrive()}
	set := w.argumentsSet()
	w.report(&Call{API: name, LookedUp: found != 0, Callee: f, set: set})
	if w.rejoined || index.NeverReturns(name) {
		w.emitWritten()
		return false
	}
	for i := range w.stack {
		if a := &w.stack[i]; found != 0 && a.hashed == found || name == "" && f == nil {
			a.calledOut = true
		}
	}
	for i := range callee.given {
		if v := m.argument(i); v.known() && (set&(1<<i) != 0 || i < len(m.convention.arguments)) {
			callee.given[i] = v.bits
		}
	}
	m.pushes = afterCall
	if w.modelCall(name) {
		result := m.general[0]
		if !m.program.Go {
			w.clobber()
		}
		m.general[0] = result
		return w.goOn(&callee, m.poppedBy(f, name, returnTo, callee.pushed))
	}
	w.window = 0
	if f != nil {
		callee.hashed = w.hashAmong(set)
		if w.enter(&callee, name) {
			m.pc = target.bits
			return true
		}
		callee.calledOut = f.Indirect > 0
	}
	w.emitWritten()
	w.startThread(name)
	if name == "" && f == nil {
		w.startHandlers()
	}
	return w.pass(&callee, name)
}

// argumentsSet has a bit for each argument that was set for this call, as far as that can be told.
func (w *Walker) argumentsSet() (set uint16) {
	m := w.m
	for i := range mostArguments {
		if i < len(m.convention.arguments) {
			set |= uint16(m.written>>m.convention.arguments[i]&1) << i
			continue
		}
		slot := m.stackSlot(i)
		onStack := m.program.Arch == image.X86 || m.convention.skipped != 0
		if _, origin := m.byteAt(slot.bits); !slot.known() || origin&fresh == 0 || !onStack || i > 0 && set>>(i-1) == 0 {
			break
		}
		if m.pushed > 0 && i >= m.pushed {
			break
		}
		w.change(slot.bits).origins[slot.bits%pageSize] &^= byte(fresh)
		set |= 1 << i
	}
	return set
}

// hashAmong returns the export whose hash is among the arguments, if there is just one.
func (w *Walker) hashAmong(set uint16) (found export) {
	m := w.m
	var given []value
	for i := range 4 {
		if set&(1<<i) != 0 {
			given = append(given, m.argument(i))
		}
	}
	// A compiler passes the arguments of a 32-bit program's private functions in registers.
	for register := x86.AX; register <= x86.DX && m.program.Arch == image.X86; register++ {
		if m.written&(1<<register) != 0 {
			given = append(given, m.general[register])
		}
	}
	for _, v := range given {
		if e := w.hashOf(v); e != 0 && found != 0 && e != found {
			return 0
		} else if e != 0 {
			found = e
		}
	}
	return found
}

func (w *Walker) enter(callee *activation, name string) bool {
	const tiny = 64
	m, f, caller := w.m, callee.function, w.top()
	callee.follows = caller.follows && w.Follows != nil && w.Follows(f)
	if !callee.follows {
		callee.helpers = caller.helpers + 1
	}
	worth := callee.follows || m.enters(f, name) || !m.program.Go && f.End-f.Start <= tiny || callee.hashed != 0
	if !worth || len(w.stack) >= maxWalkDepth || callee.helpers > maxHelperDepth ||
		slices.ContainsFunc(w.stack, func(a activation) bool { return a.function == f }) {
		return false
	}
	stack := &m.general[m.convention.stack]
	if m.program.Arch == image.ARM64 {
		m.general[armLink] = constant(callee.returnTo)
	} else {
		stack.bits -= uint64(m.word)
		m.store(*stack, m.word, value{callee.returnTo, uint64(Computed) * everyByte})
	}
	callee.entryStack = stack.bits
	callee.context = mix(mix(mix(caller.context, uint64(caller.lastFound)), m.pc), uint64(callee.hashed))
	w.stack, m.pushes = append(w.stack, *callee), pushes{}
	m.Steps += 4
	return true
}

// pass goes over a call, and forgets what the callee may have written.
func (w *Walker) pass(callee *activation, name string) bool {
	m := w.m
	keepsText := leavesText(name)
	for _, addr := range callee.given {
		if addr != 0 && (!keepsText || !w.holdsText(addr)) {
			w.forget(addr)
		}
	}
	if f := callee.function; f != nil {
		for _, ref := range f.Refs[:min(len(f.Refs), 64)] {
			if w.holdsText(m.program.Base + ref) {
				w.forget(m.program.Base + ref)
			}
		}
	}
	w.clobber()
	return w.goOn(callee, m.poppedBy(callee.function, name, callee.returnTo, callee.pushed))
}

// leavesText reports whether an API only reads the strings that it is given.
func leavesText(api string) bool {
	for _, prefix := range []string{"Create", "Open", "Delete", "Copy", "Move", "Write", "Set", "Load", "ShellExecute", "WinExec", "URLDownload",
		"RegOpen", "RegCreate", "RegSet", "RegDelete", "InternetOpen", "InternetConnect", "InternetWrite", "InternetSet", "HttpOpen", "HttpSend",
		"HttpAdd", "WinHttpOpen", "WinHttpConnect", "WinHttpSend", "WinHttpAdd", "GetFileAttributes", "PathFileExists", "OutputDebug", "MessageBox",
		"send", "write", "fwrite", "puts", "fputs", "printf", "fprintf", "open", "fopen", "access", "unlink", "chmod", "mkdir", "system", "popen",
		"exec", "getaddrinfo", "gethostbyname", "getenv", "strstr", "strrchr", "wcslen"} {
		if strings.HasPrefix(api, prefix) {
			return true
		}
	}
	return false
}

// clobber makes unknown the registers that a callee need not keep.
func (w *Walker) clobber() {
	m := w.m
	lost := uint32(1<<x86.AX | 1<<x86.CX | 1<<x86.DX)
	keptVectors := 0
	switch {
	case m.program.Arch == image.ARM64:
		lost = 1<<18 - 1
		keptVectors = 0xff00
	case m.program.Go:
		lost = 0xffff &^ (1<<x86.SP | 1<<x86.BP)
		keptVectors = 1 << 15
	case m.program.Arch == image.AMD64 && m.program.Format == "pe":
		lost |= 0xf00
		keptVectors = 0xffc0
	case m.program.Arch == image.AMD64:
		lost |= 0xf00 | 1<<x86.SI | 1<<x86.DI
	}
	blank := unknownVector()
	for i := range m.general {
		if lost>>i&1 != 0 {
			m.general[i] = m.unknownPointer()
		}
		if keptVectors>>i&1 == 0 {
			m.vectors[i] = blank
		}
	}
	m.flags = flags{}
	m.Steps += 4
}

// goOn continues after a call that is over, with the stack as it was before the call.
func (w *Walker) goOn(callee *activation, popped uint64) bool {
	m := w.m
	callee.site.taken[0]++
	w.inferExport(callee)
	m.written, w.unknownCharacter, w.guessedEnd = 0, 0, 0
	if m.program.Arch == image.ARM64 && callee.entryStack != 0 {
		m.written = 1 // the result is in the first argument's register
	}
	if callee.returnTo != fromTail {
		m.general[m.convention.stack].bits += popped
		m.pc = callee.returnTo
		return true
	}
	m.general[m.convention.stack].bits -= uint64(m.convention.returnBytes)
	if callee.function == nil {
		popped = m.poppedBy(nil, "", w.top().returnTo, w.top().pushed)
	}
	return w.leave(popped)
}

// leave returns from a function. If the stack went astray in it, the caller's registers are put back.
func (w *Walker) leave(popped uint64) bool {
	m, callee := w.m, *w.top()
	stack := m.convention.stack
	m.general[stack].bits += uint64(m.convention.returnBytes)
	w.leaveWatched()
	if len(w.stack) == 1 {
		return false
	}
	w.strayed = w.strayed || len(w.stack) <= w.forcedDepth
	w.stack = w.stack[:len(w.stack)-1]
	f := callee.function
	if len(f.Calls)+len(f.Imports)+f.Indirect > 0 && (m.general[stack].bits != callee.saved[stack].bits || !m.general[stack].known()) {
		result := m.general[0]
		m.general = callee.saved
		w.clobber()
		m.general[0] = result
	}
	w.searching = w.searching && len(w.stack) >= w.searchDepth
	m.pushes, w.window = afterCall, 0
	return w.goOn(&callee, popped)
}

// abandon gives up the innermost callee, as if it had been passed over, and reports whether there was one.
func (w *Walker) abandon() bool {
	if len(w.stack) == 1 {
		return false
	}
	callee := *w.top()
	w.stack = w.stack[:len(w.stack)-1]
	w.m.general = callee.saved
	w.searching, w.m.pushes = false, afterCall
	callee.calledOut = callee.calledOut || callee.function.Indirect > 0
	return w.pass(&callee, "")
}

// startThread forks a path into the function that a new thread would run.
func (w *Walker) startThread(api string) {
	m, at := w.m, 2
	switch api {
	case "QueueUserWorkItem":
		at = 0
	case "CreateThread", "_beginthreadex", "pthread_create":
	default:
		return
	}
	if start := m.argument(at); start.known() {
		w.startApart(m.program.Starting(start.bits-m.program.Base), m.argument(at+1))
	}
}

// startHandlers forks a path into each function that a call through a table could reach, so that it finds the variables
// as they are now.
func (w *Walker) startHandlers() {
	if f := w.top().function; w.top().follows && !w.arrive().forked[0] {
		w.arrive().forked[0] = true
		w.m.Steps += 4 * len(f.Refs)
		for _, addr := range w.m.program.TablePointers(f) {
			w.startApart(w.m.program.Starting(addr), unknown)
		}
	}
}

// startApart forks a path that runs f by itself, once in a walk.
func (w *Walker) startApart(f *index.Function, argument value) {
	const stackGap = 0x8000
	if f == nil || w.Follows == nil || !w.Follows(f) || w.started[f] {
		return
	}
	w.started[f] = true
	m := w.m
	registers := m.registers
	stack := m.general[m.convention.stack].plus(-stackGap)
	for i := range m.general {
		m.general[i] = m.unknownPointer()
	}
	m.general[m.convention.stack] = stack
	m.setArgument(0, argument)
	if apart := w.fork(m.program.Base+f.Start, new(history), 0, false); apart != nil {
		apart.stack = []activation{{function: f, follows: true, context: f.Start, entryStack: stack.bits}}
		apart.pushes = pushes{}
	}
	m.registers = registers
}
