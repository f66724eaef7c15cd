package container

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"tribunal/shared/coverage"
	"tribunal/shared/detect/rulebook"
	"tribunal/shared/formats/media/mediatest"
	"tribunal/shared/ioc"
	"tribunal/shared/tools"
	"tribunal/shared/tools/tooltest"
)

var (
	seed   = flag.Uint64("seed", 1, "draws other hiding places")
	rounds = flag.Int("rounds", 8, "how many scripts are hidden in each carrier")
)

const hiddenAddress = "https://hidden.example.org/stage/two"

// ciphertext is a little over the size from which dense bytes are a gap.
func ciphertext(seed byte) string { return string(mediatest.Noise(minOpaque+4<<10, seed)) }

// outcome is what a run would make of a file, from unpack and the scans that the pack repeats.
type outcome struct {
	// isFound is set when the hidden address is named by a file that looks hostile, or by a program's own strings.
	isFound, hasGap, looksHostile bool
	unseen                        []string
}

func examine(t *testing.T, all []reader, data string) (got outcome) {
	t.Helper()
	file := fileOf(t, data)
	out := tooltest.Run[Unpacked](t, unpackTool(defaultLimits, all), file, "")
	checkAccount(t, out, file.Size)
	got.hasGap, got.unseen = len(out.Gaps) > 0, out.Unseen
	files := []*tools.File{file}
	for _, child := range out.Children {
		files = append(files, file.Within(child, strings.NewReader(string(must(os.ReadFile(file.ChildPath(child.SHA256)))))))
	}
	for _, f := range files {
		packed := newTree(t.Context(), f, defaultLimits, all)
		found := packed.scan(packed.root)
		named := slices.ContainsFunc(found.indicators, func(s ioc.Sighting) bool { return strings.HasPrefix(s.Value, hiddenAddress) })
		got.looksHostile = got.looksHostile || found.score.Level > rulebook.Benign
		got.isFound = got.isFound || named && (found.score.Level > rulebook.Benign || isNative(f.FileType))
		got.hasGap = got.hasGap || len(found.gaps) > 0
	}
	return got
}

func TestCarriersWithNothingHiddenAreClear(t *testing.T) {
	for name, build := range carriers() {
		if got := examine(t, readers(), build(ordinaryWords)); got.hasGap || got.looksHostile {
			t.Errorf("%s: %+v", name, got)
		}
	}
}

// hide returns a script under a random prefix and up to two random wrappings, and says how.
func hide(random *rand.Rand) (payload, how string) {
	language, source := pick(random, scripts)
	how, prefix := pick(random, prefixes)
	payload, how = prefix(fmt.Sprintf(source, hiddenAddress)), language+" behind "+how
	for range random.IntN(3) {
		name, wrap := pick(random, wrappings)
		payload, how = wrap(payload), how+", in "+name
	}
	return payload, how
}

func TestAHiddenScriptIsFoundOrIsAGap(t *testing.T) {
	all := carriers()
	for i, name := range slices.Sorted(maps.Keys(all)) {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			random, plain := rand.New(rand.NewPCG(*seed, uint64(i))), all[name](ordinaryWords)
			for round := range *rounds {
				payload, how := hide(random)
				isCipher := round%4 == 3
				if isCipher {
					payload, how = ciphertext(byte(random.Uint32())), "ciphertext"
				}
				// What is put in at a random offset may break the carrier. Anywhere else, a gap is not enough.
				var data, where string
				var mayBreak bool
				switch choice := random.IntN(4); {
				case choice < 2 && len(payload) < 30_000:
					data, where = all[name](payload), "in its spare place"
				case choice < 3:
					data, where = plain+"\n"+payload, "behind it"
				default:
					at := random.IntN(len(plain))
					data, where, mayBreak = plain[:at]+"\n"+payload+"\n"+plain[at:], fmt.Sprint("at offset ", at), true
				}
				if got := examine(t, readers(), data); !got.isFound && (!got.hasGap || !isCipher && !mayBreak) {
					t.Errorf("round %d: %s, %s: %+v", round, how, where, got)
				}
			}
		})
	}
}

func TestEveryPrefixAndWrappingIsSeenThrough(t *testing.T) {
	source := fmt.Sprintf(scripts["powershell"], hiddenAddress)
	for name, prefix := range prefixes {
		if got := examine(t, readers(), prefix(source)); !got.isFound || got.hasGap {
			t.Errorf("%s: %+v", name, got)
		}
	}
	for _, family := range []map[string]func(string) string{wrappings, unsignedWrappings} {
		for name, wrap := range family {
			for _, place := range []string{"zip member", "png", "pdf stream", "ole stream", "mail part", "pe resource", "pe overlay"} {
				if got := examine(t, readers(), carriers()[place](wrap(source))); !got.isFound || got.hasGap {
					t.Errorf("%s in %s: %+v", name, place, got)
				}
			}
		}
	}
}

// passesCiphertext reports whether any carrier can hold ciphertext in silence.
func passesCiphertext(t *testing.T, all []reader) bool {
	for _, build := range carriers() {
		if !examine(t, all, build(ciphertext(1))).hasGap || !examine(t, all, build(ordinaryWords)+ciphertext(2)).hasGap {
			return true
		}
	}
	return false
}

// The hiding test is worth only as much as it notices a reader that claims what it did not read.
func TestAReaderThatClaimsTooMuchIsNoticed(t *testing.T) {
	if passesCiphertext(t, readers()) {
		t.Fatal("ciphertext passes the readers as they are")
	}
	for i, honest := range readers() {
		// Whatever these accept is no carrier: pixels have been decoded by another reader, and the rest is a gap without an engine.
		if honest.name == "pixels" || honest.name == "unsupported" || honest.name == "engine" {
			continue
		}
		t.Run(honest.name, func(t *testing.T) {
			t.Parallel()
			all := readers()
			all[i].read = func(tree *tree, n *node) error {
				err := honest.read(tree, n)
				for _, run := range n.runsOf(unclaimed, coverage.Content) {
					n.claim(coverage.Media, run.Extent)
				}
				return err
			}
			if !passesCiphertext(t, all) {
				t.Error("its false claim was not noticed")
			}
		})
	}
}
