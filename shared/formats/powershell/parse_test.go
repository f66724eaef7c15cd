package powershell

import (
	"slices"
	"strings"
	"testing"
)

// commands lists the source of each command of a script.
func commands(source string) []string {
	var found []string
	Walk(Parse(source), func(n Node) bool {
		if command, is := n.(*Command); is {
			found = append(found, source[command.Start:command.End])
		}
		return true
	})
	return found
}

func TestCommandsAreFoundWhereverTheyStand(t *testing.T) {
	for source, want := range map[string][]string{
		`a -b c | d 2>&1 > e.txt # f`:                             {"a -b c", "d 2>&1 > e.txt"},
		`$x = "one $(a 1) two"; if ($x -gt 1) { b } else { c }`:   {"a 1", "b", "c"},
		"function f([int]$n = (a)) { begin { b } process { c } }": {"a", "b", "c"},
		"$h = @{ k = a; 'l' = { b } }\n<# c #> & $h.l":            {"a", "b", "& $h.l"},
		"switch -regex ($x) { 'a' { b } default { c } }":          {"b", "c"},
		"class K { static [int] M($n) { return (a $n) } }":        {"a $n"},
		"@'\nnot a command\n'@ | a `\n -b":                        {"a `\n -b"},
		"try { a } catch [X], [Y] { b } finally { c }":            {"a", "b", "c"},
		"7z x a.zip && b \u2013c \u201cd e\u201d":                 {"7z x a.zip", "b \u2013c \u201cd e\u201d"},
	} {
		if got := commands(source); !slices.Equal(got, want) || Parse(source).Unparsed != nil {
			t.Errorf("%q has %q, and %v is unparsed; want %q", source, got, Parse(source).Unparsed, want)
		}
	}
}

func TestABadStatementIsListedAndPassedOver(t *testing.T) {
	const source = "a\n$x = )\nb"
	unparsed := Parse(source).Unparsed
	if got := commands(source); !slices.Equal(got, []string{"a", "b"}) || len(unparsed) != 1 || unparsed[0].Line != 2 {
		t.Errorf("got %q, with %v unparsed", got, unparsed)
	}
}

func TestDeepNestingIsUnparsed(t *testing.T) {
	for _, opener := range []string{"(", "{", `"$(`, "-not ", "@{a=", "$a.b", "{[a({"} {
		if Parse(strings.Repeat(opener, 20000)).Unparsed == nil && opener != "$a.b" {
			t.Errorf("%q nests without a bound", opener)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(`param([int]$a=1) foreach($b in 1..3){ "x$b$($a[0])" -f 1,2 | % { $_.c(1) } }; @{a=0x1kb}`)
	f.Fuzz(func(t *testing.T, source string) {
		Walk(Parse(source), func(n Node) bool {
			if at := n.Place(); at.Start > at.End || at.End > len(source) {
				t.Fatalf("%T is at %v", n, at)
			}
			return true
		})
	})
}
