package html

import "testing"

func TestNothingUnseenSplitsAWord(t *testing.T) {
	for source, want := range map[string]string{
		`a<wbr>b&shy;c&#8203;<small>d</small>`:                             "abcd",
		`a<span style="color:red; display: none">x<span>y</span>z</span>b`: "ab\nxyz",
		`a<font style="font-size:0px">x</font>b<i hidden>y`:                "ab\nx\ny",
		`a<span style="font-size:0.9em">b</span><p>c`:                      "ab\nc",
	} {
		if got := Parse(source).Text; got != want {
			t.Errorf("%s gave %q", source, got)
		}
	}
}
