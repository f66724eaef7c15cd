package rtf

import (
	"strings"
	"testing"
)

const objectHeader = "01050000 02000000 02000000 4100 00000000 00000000 03000000"

var disguisedData = []string{"61\r\n62 6 3", `61{\*\junk 99}62{}63`, `6\par 162\b0 63`, `619\'ff6263`, `61\bin2 bc`}

func TestObjectDataIsReadAsWordReadsIt(t *testing.T) {
	for _, data := range disguisedData {
		got := Parse([]byte(`{\rt{\object{\*\objdata ` + objectHeader + data + `}}}`)).Objects
		if len(got) != 1 || got[0].Class != "A" || string(got[0].Data) != "abc" {
			t.Errorf("%q gave %+v", data, got)
		}
	}
}

func TestTextComesOutAsItIsShown(t *testing.T) {
	for body, want := range map[string]string{
		`a{\v hid}b\deleted old\plain c\v x\v0 d`: "abcd\nhid\nold\nx",
		`a\_b\~c`: "a-b c",
		`\u97\'3f\u98 x\u99?{\uc0\u100 e}{\uc2\u102 xxg}`: "abcdefg",
	} {
		if got := Parse([]byte(`{\rtf1 ` + body + `}`)).Text; got != want {
			t.Errorf("%s gave %q", body, got)
		}
	}
}

func TestEncapsulatedHTML(t *testing.T) {
	got := Parse([]byte(`{\rtf1\fromhtml1{\*\htmltag84 <a href="x">}\htmlrtf {\b no}\htmlrtf0 yes{\*\htmltag92 </a>}}`)).HTML
	if got != `<a href="x">yes</a>` {
		t.Errorf("%q", got)
	}
}

// The example of MS-OXRTFCP.
const compressed = "\x2d\x00\x00\x00\x2b\x00\x00\x00LZFu\xf1\xc5\xc7\xa7\x03\x00\x0a\x00rcpg125\x42\x32\x0a\xf3 hel\x09\x00 bw\x05\xb0ld}\x0a\x80\x0f\xa0"

func TestDecompress(t *testing.T) {
	if got := string(Decompress([]byte(compressed), 1000)); got != "{\\rtf1\\ansi\\ansicpg1252\\pard hello world}\r\n" {
		t.Errorf("%q", got)
	}
}

func TestAFieldOfPaddingIsStated(t *testing.T) {
	if Parse([]byte(`{\rtf1{\fldinst `+strings.Repeat(" ", maxText)+`DDE a b}}`)).Unread == nil {
		t.Error("nothing is stated")
	}
}

func TestDeepNestingIsStated(t *testing.T) {
	if Parse([]byte(strings.Repeat("{", maxNesting+1))).Unread == nil {
		t.Error("nothing is stated")
	}
}

func FuzzParse(f *testing.F) {
	for _, data := range disguisedData {
		f.Add([]byte(`{\rtf1\u65?\bin4000000000{\*\objdata ` + objectHeader + data + `}}`))
		f.Add([]byte(`{\*\objdata ` + objectHeader + data + `}`))
	}
	f.Add([]byte(compressed))
	f.Fuzz(func(t *testing.T, data []byte) {
		Parse(data)
		if got := Decompress(data, 1000); len(got) > max(len(data), 1200) {
			t.Errorf("%d bytes came out", len(got))
		}
	})
}
