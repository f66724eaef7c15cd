package pdf

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"tribunal/shared/coverage"
	"tribunal/shared/formats/layout"
)

// In both fonts, code 1 draws an h and code 2 an i.
var (
	type1Font = "%!PS-AdobeFont-1.0\ndup 1 /h put\ndup 2 /i put\ncurrentfile eexec\n" + encryptOutlines("0000/CharStrings mark currentfile closefile\n")

	compactFontFile = "\x01\x00\x04\x01" + "\x00\x01\x01\x01\x02A" + "\x00\x01\x01\x01\x07\xa4\x0f\xa9\x10\xad\x11" + "\x00\x00\x00\x00" +
		"\x00\x00\x49\x00\x4a" + "\x00\x02\x01\x02" + "\x00\x03\x01\x01\x02\x03\x04\x0e\x0e\x0e"
)

func encryptOutlines(plain string) string {
	data, key := []byte(plain), uint16(55665)
	for i := range data {
		data[i] ^= byte(key >> 8)
		key = (uint16(data[i])+key)*52845 + 22719
	}
	return string(data)
}

const courier = "/BaseFont/Courier"

func inFont(font, commands string, others ...string) string {
	return onePage("/Font<</F<<"+font+">>>>/XObject<</X 5 0 R>>", "BT/F 10 Tf "+commands+" ET", others...)
}

// onGrid draws each letter of the command by itself, and leaves out the spaces.
func onGrid(pitch int) (glyphs []string) {
	for i, c := range command {
		if c != ' ' {
			glyphs = append(glyphs, fmt.Sprintf("1 0 0 1 %d 700 Tm(%c)Tj ", pitch*i, c))
		}
	}
	return glyphs
}

func texts() map[string]struct{ file, want string } {
	backwards := onGrid(6)
	slices.Reverse(backwards)
	toUnicode := streamOf("", "1 beginbfchar<0001><00660069>endbfchar 2 beginbfrange<0002><0003><006c><0004><0005>[<0065><D83DDE00>]endbfrange")
	return map[string]struct{ file, want string }{
		"plain":          {inFont(courier, "("+command+")Tj"), command},
		"kerned":         {inFont(courier, "[(ht)40(tp)-60.5(s://a)-.5(.example)-300(next)]TJ"), "https://a.example next"},
		"glyph by glyph": {inFont(courier, strings.Join(onGrid(6), "")), command},
		"backwards":      {inFont(courier, strings.Join(backwards, "")), command},
		"on a grid":      {inFont("/BaseFont/Helvetica", strings.Join(onGrid(9), "")), command},
		"spaced out":     {inFont("/BaseFont/Times-Roman", "3 Tc("+command+")Tj"), command},
		"turned":         {inFont(courier, "0 1 -1 0 0 0 Tm(ab)Tj 12 0 Td(cd)Tj 0 -12 Td(ef)Tj"), "abcd\nef"},
		"printed over":   {inFont(courier, "(first)Tj 1 0 Td(second)Tj"), "first\nsecond"},
		"struck twice":   {inFont(courier, "[(a)570(a)30(l)570(l)30(l)570(l)]TJ"), "all"},
		"lines":          {inFont(courier, `12 TL(a)Tj(b)' 0 0(c)" T*(d)Tj 0 -12 TD(e)Tj`), "a\nb\nc\nd\ne"},
		"widths":         {inFont("/FirstChar 97/Widths[1 1 1 1 1 1 1 1 1 2000 500]", "(j)Tj 20 0 Td(k)Tj 8 0 Td(k)Tj"), "jk k"},
		"differences":    {inFont("/Encoding<</Differences[1/a/a/a/a/a/a/a/a 20/eacute/f_i/uni0416/colon/one.alt]>>", "<1415161718>Tj"), "éfiЖ:1"},
		"Windows":        {inFont("/Encoding/WinAnsiEncoding", "<80e9>Tj"), "€é"},
		"standard":       {inFont(courier, "<aee1fb>Tj"), "fiÆß"},
		"symbols":        {inFont("/BaseFont/Symbol", "<61a5fe>Tj"), "α∞⎭"},
		"Type 1":         {inFont("/FontDescriptor<</FontFile 5 0 R>>", "<0102>Tj", streamOf("", type1Font)), "hi"},
		"compact":        {inFont("/FontDescriptor<</FontFile3 5 0 R>>", "<0102>Tj", streamOf("", compactFontFile)), "hi"},
		"bitmaps":        {inFont("/Subtype/Type3", "("+command+")Tj"), command},
		"ToUnicode":      {inFont("/Subtype/Type0/Encoding/Identity-H/ToUnicode 5 0 R", "<00010002000400030005>Tj", toUnicode), "filem😀"},
		"Shift JIS":      {inFont("/Subtype/Type0/Encoding/90ms-RKSJ-V", "<4193fa967b>Tj"), "A日本"},
		"a collection":   {inFont("/Subtype/Type0/Encoding/Identity-H/DescendantFonts[<</CIDSystemInfo<</Ordering(Japan1)>>>>]", "<00220cd40e8a>Tj"), "A日本"},
		"right to left":  {inFont("/Encoding<</Differences[1/uni05D0/uni05D1]>>", "(a \x02\x01 b)Tj"), "a אב b"},
		"a form":         {inFont(courier, "(a)Tj 1 0 0 1 6 0 cm/X Do 1 0 0 1 6 0 cm/X Do", streamOf("/Subtype/Form", "(b)Tj/X Do")), "abb"},
		"an appearance":  {onePage("/Annots[<</AP<</N<</On 5 0 R>>>>>>]", "", streamOf("", "(stamp)Tj")), "stamp"},
		"a revision":     {inFont(courier, "(old)Tj") + "4 0 obj" + streamOf("", "(new)Tj") + " endobj", "new\nold"},
		"two streams":    {onePage("", "[(a)", streamOf("", "(b)]TJ")) + "3 0 obj<</Contents[4 0 R 5 0 R]>>endobj", "ab"},
		"a stand-in":     {inFont(courier, "/Span<</ActualText(meant)>>BDC(drawn)Tj EMC"), "drawn\nmeant"},
		"other strings": {
			inFont(courier, "(page)Tj", "<</Contents(note)/V<FEFF00e9>/M(D:2020)/A<</S/URI/URI(https://a.example)>>/AA<</O<</JS(go)>>>>>>"), "page\nnote\né",
		},
	}
}

func TestTextComesOutAsItIsShown(t *testing.T) {
	for name, c := range texts() {
		got := walk(t, c.file)
		if last := got.parts[len(got.parts)-1]; last != (seenPart{"text", layout.Prose, c.want + "\n", 0}) || got.Unread != nil {
			t.Errorf("%s: %q and %v, want %q", name, last.content, got.Unread, c.want)
		}
	}
}

func TestContentThatNoPageReachesIsSpare(t *testing.T) {
	got := walk(t, onePage("", "", "<</Type/Page/Contents 6 0 R>>", streamOf("", "BT(orphan)Tj ET")))
	if want := (seenPart{"object 6", layout.Spare, "BT(orphan)Tj ET", 0}); got.part("object 6") != want || got.part("text").name != "" {
		t.Errorf("%v", got.parts)
	}
}

func TestTextInUnknownCharactersIsAGap(t *testing.T) {
	const unmapped = "/Subtype/Type0/Encoding/Identity-H"
	var wide, shifted, alternating string
	for i, c := range []byte(command) {
		wide += fmt.Sprintf("%04x", c)
		shifted += fmt.Sprintf("%02x", c+2)
		alternating += fmt.Sprintf("/%c 9 Tf<%04x>Tj", 'F'+i%2, c)
	}
	for name, c := range map[string]struct {
		file  string
		isGap bool
	}{
		"numbered glyphs":   {inFont(unmapped, "<"+wide+">Tj"), true},
		"two fonts in turn": {onePage("/Font<</F<<"+unmapped+">>/G<<"+unmapped+">>>>", alternating), true},
		"shifted codes":     {inFont("/Subtype/Type3", "<"+shifted+">Tj"), true},
		"a few symbols":     {inFont(unmapped, "<"+wide[:40]+">Tj"), false},
		"many bullets":      {inFont(unmapped, strings.Repeat("<0001>Tj", 500)), false},
		"a table of digits": {inFont("/Subtype/Type3", strings.Repeat("(1234567890.5)Tj", 9)), false},
	} {
		gaps := walk(t, c.file).Unread
		if isGap := len(gaps) == 1 && gaps[0].Cause == coverage.Unsupported; isGap != c.isGap {
			t.Errorf("%s: %v", name, gaps)
		}
	}
}

func TestFormsThatMultiplyEndInAGap(t *testing.T) {
	var forms []string
	for number := 5; number < 35; number++ {
		forms = append(forms, streamOf(fmt.Sprintf("/Subtype/Form/Resources<</XObject<</X %d 0 R>>>>", number+1), "(a)Tj/X Do/X Do/X Do"))
	}
	got := walk(t, inFont(courier, "/X Do", forms...))
	if len(got.Unread) != 1 || got.Unread[0].Cause != coverage.Limit {
		t.Errorf("%v", got.Unread)
	}
}
