package pdf

import (
	"bytes"
	"compress/zlib"
	"encoding/ascii85"
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

func deflate(s string) string {
	var out bytes.Buffer
	w := zlib.NewWriter(&out)
	_, _ = w.Write([]byte(s))
	_ = w.Close()
	return out.String()
}

func base85(s string) string {
	out := make([]byte, ascii85.MaxEncodedLen(len(s)))
	return string(out[:ascii85.Encode(out, []byte(s))]) + "~>"
}

func withScript(entries, data string) string {
	return "%PDF-1.4\n1 0 obj<</S/JavaScript/JS 2 0 R>>endobj\n2 0 obj<<" + entries + ">>stream\n" + data + "\nendstream endobj"
}

var scripts = []struct{ name, file, want string }{
	{"wrong length", withScript("/Length 4000000000", "go()"), "go()"},
	{"hex", withScript("/Filter/AHx", "67 6f28 29>"), "go()"},
	{"chain", withScript("/Filter[/ASCII85Decode/FlateDecode]", base85(deflate("go()"))), "go()"},
	{"runs", withScript("/Filter/RunLengthDecode", "\x00g\xfeo\x80"), "gooo"},
	{"the standard's LZW example", withScript("/Filter/LZWDecode", "\x80\x0b\x60\x50\x22\x0c\x0c\x85\x01"), "-----A---B"},
	{"predictor", withScript("/Filter/Fl/DecodeParms<</Predictor 12/Columns 2>>", deflate("\x00go\x02\x01\x01\x01a\x01")), "gohpab"},
	{"escapes", "1 0 obj<</J#53(g\\157\\(\\\n\\))>>", "go()"},
	{"UTF-16", "1 0 obj<</JS<FEFF0067006F>>>", "go"},
	{"replaced by a decoy", withScript("", "go()") + " 2 0 obj(decoy)endobj", "go()"},
	{"hidden in a stream", "1 0 obj<<>>stream\n2 0 obj<</JS(go)>>\nendstream", "go"},
	{"loops", "1 0 obj 2 0 R endobj 2 0 obj 1 0 R endobj 3 0 obj<</Kids[3 0 R]/Next 3 0 R/OpenAction 3 0 R/S 1 0 R/JS(go)>>", "go"},
	{"huge count", "1 0 obj<</N 4000000000/First 4>>stream\n7 0 <</JS(go)>>\nendstream", "go"},
	{"XFA", "1 0 obj<</XFA[(t) 2 0 R]>> 2 0 obj<<>>stream\n<event><script>go()</script></event>\nendstream", "go()"},
}

func TestScriptsAreFoundWithoutACrossReference(t *testing.T) {
	for _, c := range scripts {
		got := Parse([]byte(c.file), nil)
		if !slices.ContainsFunc(got.Actions, func(a Action) bool { return a.Kind == "JavaScript" && a.Target == c.want }) || got.Unread != nil {
			t.Errorf("%s: %+v", c.name, got)
		}
	}
}

func TestWhatCannotBeReadIsStated(t *testing.T) {
	for name, file := range map[string]string{
		"no objects": "%PDF-1.7\n",
		"nesting":    "1 0 obj" + strings.Repeat("[", 100_000),
		"filter":     withScript("/Filter/JBIG2Decode", "x"),
		"filters":    withScript(fmt.Sprintf("/Filter[%s]", strings.Repeat("/Crypt", maxFilters+1)), "x"),
		"rescanning": strings.Repeat("1 0 obj<<>>stream\n", 30_000),
	} {
		if Parse([]byte(file), nil).Unread == nil {
			t.Errorf("%s: nothing is stated", name)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, c := range scripts {
		f.Add([]byte(c.file))
	}
	f.Add([]byte("1 0 obj<</V 4/R 4/O(o)/U(u)/P -4/StmF/A/CF<</A<</CFM/AESV2>>>>>>trailer<</Encrypt 1 0 R/ID[(a)]>>startxref 0"))
	for _, c := range texts() {
		f.Add([]byte(c.file))
	}
	// The fuzzer cannot change what is compressed.
	plain := "4 0 obj" + streamOf("", "BT/F 9 Tf[(a)-300<01>]TJ BI/W 1/H 1/IM true/F/AHx ID 00> EI/X Do") + " endobj"
	for _, filter := range []string{"/CCF/DecodeParms<</K -1/Columns 8>>", "/JBIG2Decode", "/LZW/DecodeParms<</Predictor 15>>"} {
		f.Add([]byte(inFont(courier, "", streamOf(greyImage+"/Filter"+filter, "\xff\xff")) + plain))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		if got := Parse(data, nil); got.Locked && !got.Encrypted {
			t.Error("locked and not encrypted")
		}
		if text := walk(t, string(data)).part("text").content; len(text) < 1<<20 && !utf8.ValidString(text) {
			t.Errorf("the text is not UTF-8: %q", text)
		}
	})
}

func TestARelativeLinkIsResolvedAgainstTheBase(t *testing.T) {
	const file = "%PDF-1.7\n1 0 obj<</Type/Catalog/URI<</Base(https://a.example/b/)>>/OpenAction<</S/URI/URI(c/d)>>>>endobj trailer<</Root 1 0 R>>"
	if got := Parse([]byte(file), nil).Actions; !slices.Contains(got, Action{"URI", "https://a.example/b/c/d", 1}) {
		t.Errorf("%v", got)
	}
}
