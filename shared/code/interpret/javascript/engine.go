package javascript

import (
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"runtime"
	"strings"
	"time"

	"github.com/dop251/goja"

	"tribunal/shared/code/interpret"
	"tribunal/shared/code/interpret/pattern"
	"tribunal/shared/coverage"
)

const (
	// Past maxCalls nested calls the code gets a RangeError, which debug protection expects to catch.
	maxCalls, maxTrialCalls = 3000, 120
	maxCallbacks, maxTurns  = 2000, 16
	stackMessage            = "Maximum call stack size exceeded"
	// clockShift changes the day, and every smaller unit, from one seed to the next.
	clockShift = 25*time.Hour + 61*time.Second + 7*time.Millisecond
)

// engine is one pass over the code.
type engine struct {
	*analysis
	vm   *goja.Runtime
	pass int
	// allowance is the steps that are left for the statement or the trial at hand.
	allowance int
	// isTrial is set while code runs that the script itself might not have run. Its failures are no gaps.
	isTrial bool
	calls   int
	// touches counts the uses of what is not known, and touchedAt is the allowance at the last.
	touches, touchedAt int
	states             []state
	closures           []closure
	callbacks          []callback
	entered            map[string]bool
	standIns           map[*goja.Object]*standIn
	globals            map[string]goja.Value
	libraries          map[string]*goja.Object
	patterns           map[string]*pattern.Pattern
	scope              goja.Value
	page               strings.Builder
	clock              time.Time
	traps              *goja.ProxyTrapConfig
	// lastNumberAt is the count of touches when something unknown was last taken as a number.
	lastNumberAt int
	// declared holds the first closure of each function, by its text.
	declared map[string]goja.Value
	// describe is Object.getOwnPropertyDescriptor, as it was before the code ran.
	describe         goja.Callable
	eval             *goja.Object
	isLibraryLoading bool
	// lastGroups are what RegExp.$1 and its like give.
	lastGroups []any
	// isLenient makes every name that is not defined an unknown value.
	isLenient bool
	// nesting counts the built-in functions that are at work, and replacement is what one of them adds for each match.
	nesting, replacement int
}

// callback is a function that the host would call later.
type callback struct {
	call     goja.Callable
	source   string
	argument interpret.Unknown
	given    []goja.Value
	repeats  bool
}

// stopped unwinds the code at one of the engine's own limits, which it names.
type stopped string

func newEngine(a *analysis, pass int) *engine {
	e := &engine{
		analysis: a, vm: goja.New(), pass: pass, entered: map[string]bool{}, standIns: map[*goja.Object]*standIn{},
		globals: map[string]goja.Value{}, libraries: map[string]*goja.Object{}, patterns: map[string]*pattern.Pattern{},
		declared: map[string]goja.Value{}, clock: time.Date(2025, time.March, 12, 12, 0, 0, 0, time.UTC),
	}
	e.clock = e.clock.Add(time.Duration(a.seed) * clockShift)
	random := rand.New(rand.NewPCG(1+a.seed, 2))
	e.vm.SetRandSource(func() float64 {
		a.usedChance = true
		e.touch()
		return random.Float64()
	})
	e.vm.SetTimeSource(func() time.Time {
		a.usedChance = true
		e.touch()
		e.clock = e.clock.Add(time.Second)
		return e.clock
	})
	e.vm.SetMaxCallStackSize(2 * maxCalls)
	e.describe, _ = goja.AssertFunction(e.objectAt("Object.getOwnPropertyDescriptor"))
	e.installHooks()
	e.guardBuiltIns()
	e.installEvaluators()
	_ = e.vm.GlobalObject().SetPrototype(e.vm.NewDynamicObject(hostGlobals{e}))
	a.running.Store(e.vm)
	a.Where = e.where
	return e
}

func (e *engine) runAll(scripts []string) {
	e.isTrial = e.pass > 0
	for _, source := range scripts {
		u := e.compile(source, asScript)
		if errors.Is(u.err, errTooDeep) {
			e.Unread.Add(coverage.Limit, "the code is nested past the interpreter's limit")
		} else if u.err != nil {
			e.NotEvaluated("code that the engine cannot compile")
		}
		for _, program := range u.statements {
			e.attempt(true, func() error {
				_, err := e.vm.RunProgram(program)
				e.hasMore = e.hasMore || isMissingName(err)
				return err
			})
		}
	}
	e.isTrial, e.isLenient = true, true
	maps.DeleteFunc(e.globals, func(_ string, value goja.Value) bool { return value == nil })
	if e.pass == 0 && e.isThorough {
		for _, source := range scripts {
			e.resolveLookUps(source)
		}
	}
	e.explore()
	e.attempt(true, func() error {
		e.flush()
		return nil
	})
}

// attempt runs some code within an allowance. The code's own course may take most of the steps that are left.
func (e *engine) attempt(isOwnCourse bool, work func() error) {
	left := &e.steps
	e.allowance = e.steps - e.steps/4
	if !isOwnCourse {
		left = &e.trials
		e.allowance = min(e.trials, 20_000)
		if e.isThorough {
			e.allowance = e.trials / 4
		}
	}
	granted, gaps, unknowns := e.allowance, e.Unread, e.touches+len(e.standIns)
	e.Run(func() {
		defer func() {
			switch cause := recover().(type) {
			case nil:
			case stopped:
				// Large libraries replace built-in functions with ones that call ours, and ours call theirs.
				if cause == "depth" && !e.isThorough {
					e.NotEvaluated("recursion past the limit")
					return
				}
				e.Unread.Add(coverage.Limit, "the code was followed only up to the interpreter's limit of %s", string(cause))
			case runtime.Error, string:
				e.NotEvaluated("code on which the engine failed")
			case error:
				if isTooDeep(cause) && e.isThorough {
					e.Unread.Add(coverage.Limit, "the code was followed only up to the interpreter's limit of depth")
				}
			case goja.Value:
			default:
				panic(cause)
			}
		}()
		if e.isAborted.Load() {
			return
		}
		if !isTooDeep(work()) {
			return
		}
		// Recursion over what is not known has no end here, and would have one in a host.
		if e.touches+len(e.standIns)-unknowns < maxCalls/8 {
			panic(stopped("depth"))
		}
		e.NotEvaluated("recursion over what the host holds")
	})
	used := granted - max(e.allowance, 0)
	*left -= used
	e.spent += used
	if e.isTrial && len(e.Unread) > len(gaps) {
		e.NotEvaluated("a function or branch that the code itself did not reach")
		e.Unread = gaps
	}
}

func isMissingName(err error) bool {
	thrown, ok := errors.AsType[*goja.Exception](err)
	return ok && strings.HasPrefix(thrown.Error(), "ReferenceError")
}

func isTooDeep(err error) bool {
	if _, ok := errors.AsType[*goja.StackOverflowError](err); ok {
		return true
	}
	thrown, ok := errors.AsType[*goja.Exception](err)
	return ok && len(thrown.Stack()) >= maxCalls
}

// pay takes steps from the allowance.
func (e *engine) pay(steps int) {
	e.allowance -= steps
	if e.allowance < 0 || steps < 0 {
		panic(stopped("steps"))
	}
}

// touch notes that the code used something which is not known.
func (e *engine) touch() {
	e.touches++
	e.touchedAt = e.allowance
}

// explore calls what the host would call later, and then each function that nothing called.
func (e *engine) explore() {
	called, turns := 0, map[string]int{}
	for next := 0; e.trials > 0; {
		if called < min(len(e.callbacks), maxCallbacks) {
			back := e.callbacks[called]
			called++
			// A function that keeps asking to be called again would never let the others have their turn.
			if turns[back.source] == maxTurns {
				continue
			}
			touches := e.touches
			e.attempt(back.given != nil && called < maxTurns, func() error { return e.callBack(back) })
			if e.touches != touches || !e.isThorough {
				turns[back.source]++
			} else if back.repeats {
				e.callbacks = append(e.callbacks, back)
			}
			continue
		}
		if next == len(e.closures) {
			return
		}
		c := e.closures[next]
		next++
		if !e.entered[c.source] && (e.isThorough || isPromising(c.source)) {
			e.entered[c.source] = true
			e.attempt(false, func() error { return e.try(c) })
		}
	}
}

func (e *engine) callBack(back callback) error {
	arguments := back.given
	if arguments == nil {
		arguments = e.unknowns(back.argument)
	}
	_, err := back.call(e.vm.GlobalObject(), arguments...)
	return err
}

func (e *engine) unknowns(like interpret.Unknown) (arguments []goja.Value) {
	for range 4 {
		arguments = append(arguments, e.settled(like))
	}
	return arguments
}

func (e *engine) try(c closure) error {
	arguments := e.unknowns(interpret.Unknown{})
	if c.isClass {
		_, err := e.vm.New(c.function, arguments...)
		return err
	}
	call, ok := goja.AssertFunction(c.function)
	if !ok {
		return nil
	}
	this := c.this
	if this == nil {
		this = e.value(interpret.Unknown{})
	}
	_, err := call(this, arguments...)
	return err
}

// where gives the line of the innermost code that is the sample's own.
func (e *engine) where() string {
	for _, frame := range e.vm.CaptureCallStack(4, nil) {
		if at := frame.Position(); at.Line > 0 && at.Filename == "" {
			return fmt.Sprintf("line %d", at.Line)
		}
	}
	return ""
}

// rethrow passes on a failure of code that native code called.
func rethrow(value goja.Value, err error) goja.Value {
	if err != nil {
		panic(err)
	}
	return value
}

func (e *engine) throw(class, message string) {
	thrown, err := e.vm.New(e.vm.Get(class), e.vm.ToValue(message))
	panic(rethrow(thrown, err))
}
