//go:build full

package code

import (
	"cmp"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"tribunal/shared/code/image"
	"tribunal/shared/tools/tooltest"
	"tribunal/specimens/resolvers"
)

type tally struct{ planted, named, wrong int }

func (t tally) String() string {
	return fmt.Sprintf("%d of %d named in the right function, %d in a wrong one", t.named, t.planted, t.wrong)
}

func parseHex(t *testing.T, written string) uint64 {
	n, err := strconv.ParseUint(written, 0, 64)
	if err != nil {
		t.Fatal(err)
	}
	return n
}

var namedCall = regexp.MustCompile(`^(0x\w+) (?:call|jmp) .* ; ([\w ]+)`)

// scoreCalls counts a call as named only if resolve_api_hashes, function_index and read_function all name it.
func scoreCalls(t *testing.T, p resolvers.Program) (score tally) {
	type use struct {
		function uint64
		api      string
	}
	file := tooltest.File(t, p.FileType, p.Bytes)
	votes := map[use]map[string]bool{}
	vote := func(tool, addr, api string) {
		u := use{p.Holder(parseHex(t, addr)), api}
		if votes[u] == nil {
			votes[u] = map[string]bool{}
		}
		votes[u][tool] = true
	}
	hashed := map[string]bool{}
	for _, h := range tooltest.Run[hashesOutput](t, resolveAPIHashes(), file, "").Hashes {
		hashed[h.Name] = true
		for _, call := range h.Calls {
			vote("hashes", call.At, h.Name)
		}
	}
	for _, f := range tooltest.Run[indexOutput](t, functionIndex(), file, "").Functions {
		for _, api := range f.CallsResolved {
			if hashed[api] { // MinGW's runtime looks two functions up by name
				vote("index", f.Address, api)
			}
		}
		for page, pages := 1, 1; page <= pages && !f.Library; page++ {
			read := tooltest.Run[readOutput](t, readFunction(), file, fmt.Sprintf(`{"function":%q,"page":%d}`, f.Address, page))
			pages = read.Pages
			for _, line := range read.Lines {
				if match := namedCall.FindStringSubmatch(line); match != nil {
					for _, api := range slices.DeleteFunc(strings.Fields(match[2]), func(word string) bool { return !hashed[word] }) {
						vote("listing", match[1], api)
					}
				}
			}
		}
	}
	for u, tools := range votes {
		if !slices.Contains(p.Calls[u.function], u.api) {
			score.wrong++
			t.Errorf("%s: %v name %s in %s, which never calls it", p.Name, tools, u.api, p.Symbols[u.function])
		}
	}
	var missed []string
	for function, apis := range p.Calls {
		for _, api := range apis {
			score.planted++
			if named := votes[use{function, api}]; len(named) == 3 {
				score.named++
			} else {
				missed = append(missed, fmt.Sprint(image.Hex(function), " ", api, " ", len(named)))
			}
		}
	}
	if missed != nil {
		t.Logf("%s: missed %d of %d, such as %s", p.Name, len(missed), score.planted, slices.Min(missed))
	}
	return score
}

// TestHashedCallsAreNamedInTheRightFunction builds one program for each toolchain and level. With $TRIBUNAL_SEED it
// builds one of every style, or of those in $TRIBUNAL_STYLES.
func TestHashedCallsAreNamedInTheRightFunction(t *testing.T) {
	seed, styles := os.Getenv("TRIBUNAL_SEED"), strings.Fields(cmp.Or(os.Getenv("TRIBUNAL_STYLES"), strings.Join(resolvers.Styles, " ")))
	byStyle, n := map[string]tally{}, 0
	for i, toolchain := range resolvers.Toolchains() {
		tooltest.Program(t, toolchain.Command[0])
		for j, level := range resolvers.Levels {
			n++
			for k, style := range styles {
				if seed == "" && k != n%len(styles) {
					continue
				}
				p, err := resolvers.Build(toolchain, level, style, rand.New(rand.NewPCG(parseHex(t, cmp.Or(seed, "1")), uint64(100*i+10*j+k))))
				if err != nil {
					t.Fatal(err)
				}
				score := scoreCalls(t, p)
				for _, name := range []string{style, "all"} {
					sum := byStyle[name]
					byStyle[name] = tally{sum.planted + score.planted, sum.named + score.named, sum.wrong + score.wrong}
				}
			}
		}
	}
	for _, style := range slices.Sorted(maps.Keys(byStyle)) {
		t.Logf("%s: %v", style, byStyle[style])
	}
	if all := byStyle["all"]; all.named*100 < all.planted*95 || all.planted == 0 {
		t.Error("want 95%")
	}
}
