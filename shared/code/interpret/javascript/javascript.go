// Package javascript interprets JavaScript and JScript on goja, an engine in Go that has no access to its host.
//
// The code is given hooks that count its steps and its memory, and see the strings that it makes. Windows Script Host,
// the browser, PDF viewers and Node are all there at once, as stand-ins that only record. Then the functions that nothing
// called are called with unknown arguments, and choices that depend on the host are taken the other way.
package javascript

import (
	"runtime/metrics"
	"strings"
	"sync/atomic"
	"time"

	"github.com/dop251/goja"

	"tribunal/shared/code/interpret"
	"tribunal/shared/coverage"
	"tribunal/shared/formats/html"
)

const (
	maxPasses = 3
	// maxSource is the size of the largest code whose syntax tree fits in memory.
	maxSource = 12 << 20
	// smallSource is the size up to which every function and branch is tried.
	smallSource = 8 << 10
)

// analysis is what the passes over one program share.
type analysis struct {
	*interpret.Machine
	elements map[string]html.Element
	sites    []site
	tickets  tickets
	units    map[unitKey]*unit
	probed   map[string]bool
	// taken holds the ways that each branch on the host has gone, and hasMore says that a pass left one untried.
	taken   map[int]way
	lastWay map[int]bool
	hasMore bool
	// isThorough is set for code that is small or looks obfuscated.
	isThorough bool
	// steps are left for the code's own course, and trials for the rest.
	steps, trials int
	// waits is the number of rounds after which a loop is left that waits for the host in each.
	waits int
	// usedChance is set once the code has asked for a random number or the time, which both follow from the seed.
	seed       uint64
	usedChance bool
	// spent is the work so far, in steps.
	spent     int
	running   atomic.Pointer[goja.Runtime]
	isAborted atomic.Bool
}

// Interpret follows a script.
func Interpret(source string) *interpret.Record { return InterpretPage([]string{source}, nil) }

// InterpretPage follows the scripts of a page, which can read its elements.
func InterpretPage(scripts []string, elements map[string]html.Element) *interpret.Record {
	whole := strings.Join(scripts, "\n")
	if !needsEngine(whole) {
		return &interpret.Record{}
	}
	if len(whole) > maxSource {
		record := &interpret.Record{}
		record.NotEvaluated("code that is too long for the engine")
		return record
	}
	record, a := follow(scripts, elements, 0)
	if a.usedChance && a.spent < retrySteps/retries {
		left := retrySteps
		forgetChance(record, func(seed uint64) *interpret.Record {
			other, retry := follow(scripts, elements, seed)
			if left -= retry.spent; left < 0 {
				return &interpret.Record{}
			}
			return other
		})
	}
	return record
}

// follow makes all the passes, with the random numbers and the clock of one seed.
func follow(scripts []string, elements map[string]html.Element, seed uint64) (*interpret.Record, *analysis) {
	whole := strings.Join(scripts, "\n")
	isObfuscated := looksObfuscated(whole)
	a := &analysis{
		seed: seed, spent: compileSteps * len(whole),
		elements: elements, units: map[unitKey]*unit{}, probed: map[string]bool{}, taken: map[int]way{}, lastWay: map[int]bool{},
		tickets:    tickets{numbers: map[string]int{}},
		isThorough: len(whole) <= smallSource || isObfuscated,
		// javascript-obfuscator decrypts much of its table once for each place that it rotates it by.
		steps: min(12_000_000+3000*len(whole), 400_000_000), trials: min(2_000_000+200*len(whole), 100_000_000),
	}
	a.Machine = interpret.NewWithin(whole, interpret.Limits{Steps: 100_000_000, Memory: min(64<<20+4000*len(whole), 640<<20), Depth: 100})
	a.waits = 64
	passes := maxPasses
	switch {
	case isObfuscated:
		a.waits = 1024 // a flattened function is a loop with a round for each of its statements
	case !decoding().In(whole):
		a.trials, a.waits = 40_000+10*len(whole), 8
		passes = 2
	}
	defer a.watch()()
	for pass := 0; pass < passes && (pass == 0 || a.hasMore && a.isThorough) && !a.isAborted.Load(); pass++ {
		a.hasMore = false
		newEngine(a, pass).runAll(scripts)
	}
	if a.isAborted.Load() {
		record := &interpret.Record{}
		record.Unread.Add(coverage.Limit, "the code took more time or memory than the interpreter has")
		return record, a
	}
	return a.Finish(), a
}

// watch is the last guard, against work inside the engine that no hook counts. When it strikes, all that was learned
// is dropped, so that the result does not depend on the moment. It returns what ends it.
func (a *analysis) watch() (stop func()) {
	const patience, maxHeap, period = 90 * time.Second, 1200 << 20, 50 * time.Millisecond
	done := make(chan struct{})
	go func() {
		ticker, deadline := time.NewTicker(period), time.Now().Add(patience)
		defer ticker.Stop()
		heap := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
		for {
			select {
			case <-done:
				return
			case now := <-ticker.C:
				metrics.Read(heap)
				if vm := a.running.Load(); vm != nil && (now.After(deadline) || heap[0].Value.Uint64() > maxHeap) {
					a.isAborted.Store(true)
					vm.Interrupt(nil)
				}
			}
		}
	}()
	return func() { close(done) }
}
