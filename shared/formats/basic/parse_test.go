package basic

import (
	"slices"
	"strings"
	"testing"
)

func TestABadLineIsListedAndPassedOver(t *testing.T) {
	module := Parse("Sub A()\nx = )\ny = 1\nEnd Sub\nSub B()\nIf x Then\nFunction C\nEnd Function")
	if !slices.Equal(module.Unparsed, []int{2}) || len(module.Procedures) != 3 || len(module.Procedures[0].Body) != 1 {
		t.Errorf("got %+v", module)
	}
}

func TestDeepNestingIsTooLarge(t *testing.T) {
	for _, opener := range []string{"(", "Not ", "a.", "1\nIf a Then\nx = "} {
		if !Parse("x = " + strings.Repeat(opener, 5000) + "b").TooLarge {
			t.Errorf("%q nests without a bound", opener)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add("Class K\nPrivate Function F$(ByVal a&, Optional b = &HFF)\nFor i = 1 To 2: If a Then .x (1), b:=2 Else Print #1, \"s\";\nNext\nEnd Function\nEnd Class")
	f.Fuzz(func(t *testing.T, source string) {
		for _, line := range Parse(source).Unparsed {
			if line < 1 || line > 1+len(source) {
				t.Fatalf("line %d is unparsed", line)
			}
		}
	})
}
