package unfold

import (
	"fmt"
	"os"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	"tribunal/shared/formats/script"
	"tribunal/specimens/selfdecoding"
)

// firstSeed is fixed, unless $TRIBUNAL_SEED draws other scripts.
func firstSeed() uint64 {
	seed, _ := strconv.ParseUint(os.Getenv("TRIBUNAL_SEED"), 10, 64)
	return seed
}

func hides(found Unfolded, planted string) bool {
	return slices.ContainsFunc(found.Layers, func(l script.Layer) bool { return strings.Contains(l.Text, planted) })
}

func effectsOf(found Unfolded) string {
	var lines strings.Builder
	for _, e := range found.Effects {
		fmt.Fprintf(&lines, "%s %s", e.Kind, e.Target)
		for _, from := range e.From {
			fmt.Fprintf(&lines, " <- %s", found.Effects[from].Kind)
		}
		lines.WriteString("\n")
	}
	return lines.String()
}

func TestEachStyleOfJavaScriptAndPythonGivesUpItsText(t *testing.T) {
	for _, style := range slices.Concat(selfdecoding.JavaScript(), selfdecoding.Python()) {
		t.Run(style.Language+"/"+style.Name, func(t *testing.T) {
			for seed := range uint64(10) {
				source, planted := style.Make(firstSeed() + seed)
				found := Script(source, style.Language)
				if strings.Contains(source, planted) || !hides(found, planted) || found.Unread != nil {
					t.Fatalf("%s\ngave %+v", source, found)
				}
				if !reflect.DeepEqual(found, Script(source, style.Language)) {
					t.Fatalf("%s\ngave another result the second time", source)
				}
			}
		})
	}
}

// hiddenJS is JavaScript's and hiddenPy is Python's expression for the address hidden.
const (
	hidden   = "http://a.test/xyz"
	hiddenJS = `"iuuq;00b/uftu0yz{".split("").map(function(c){return String.fromCharCode(c.charCodeAt(0)-1)}).join("")`
	hiddenPy = `"".join(chr(ord(c) - 1) for c in "iuuq;00b/uftu0yz{")`
)

func TestLayersAreFollowedAcrossLanguages(t *testing.T) {
	escaped := strings.NewReplacer(`"`, `\"`).Replace
	for name, c := range map[string]struct{ language, source string }{
		"batch to node":     {"batch", `node -e "console.log(` + escaped(hiddenJS) + `)"`},
		"shell to python":   {"shell", `/usr/bin/python3 -u -c 'print(` + hiddenPy + `)' &`},
		"shortcut to mshta": {"", `mshta.exe javascript:alert(` + hiddenJS + `);close()`},
		"python to node":    {"python", "import subprocess\nsubprocess.run(['node', '-e', '''console.log(" + hiddenJS + ")'''])"},
		"node to python":    {"javascript", "require('child_process').spawn('python', ['-c', `print(" + hiddenPy + ")`])"},
		"page":              {Page, `<p id=k data-by=1>iuuq;00b/uftu0yz{</p><script>k=document.getElementById("k")</script><body onload='alert([...k.innerText].map(c=>String.fromCharCode(c.charCodeAt()-k.dataset.by)).join(""))'>`},
		"written page":      {Page, "<script>document.write('<scr'+'ipt>alert(', `" + hiddenJS + "`, ')</scr'+'ipt>')</script>"},
		"script file":       {"", "<job><script language='JScript'><![CDATA[WScript.Echo(" + hiddenJS + ")]]></script></job>"},
	} {
		if found := Script(c.source, c.language); !hides(found, hidden) || found.Unread != nil {
			t.Errorf("%s gave %+v", name, found)
		}
	}
}

func TestJoinedTextIsNotCalledHidden(t *testing.T) {
	found := Script("function get(host) { return `curl https://${host}/setup` }\nconsole.log(get('a.test'))", "javascript")
	if len(found.Layers) != 1 || !slices.Equal(found.Layers[0].Steps, []string{StepJoining}) {
		t.Errorf("layers %+v", found.Layers)
	}
}

func TestADecodedFileIsAPiece(t *testing.T) {
	const archive = "PK\x03\x04 and what follows in an archive \x00\x01\x02"
	var codes []string
	for _, c := range []byte(archive) {
		codes = append(codes, strconv.Itoa(int(c)+300))
	}
	list := "[" + strings.Join(codes, ",") + "]"
	for language, source := range map[string]string{
		"javascript": "URL.createObjectURL(new Blob([new Uint8Array(" + list + ".map(c => c - 300))]))",
		"python":     "with open('a.zip', 'wb') as f:\n    f.write(bytes(c - 300 for c in " + list + "))",
	} {
		if files := Script(source, language).Files; len(files) != 1 || string(files[0].Data) != archive {
			t.Errorf("%s gave %+v", language, files)
		}
	}
}

func TestHeavyObfuscationIsAGapAndMinifiedCodeIsNot(t *testing.T) {
	for name, c := range map[string]struct {
		language, source string
		isHeavy          bool
	}{
		"a table that is elsewhere": {"javascript", strings.Repeat("_0x4a1b[_0x52fe(0x1c3)](_0x52fe(0x1d4));", 20), true},
		"a key from the machine":    {"javascript", `eval(require("unseal")(process.env.KEY, "` + strings.Repeat("q9#Zx", 200) + `"))`, true},
		"a cipher with no model":    {"python", `import unseal` + "\n" + `exec(unseal.it("` + strings.Repeat("q9#Zx", 200) + `"))`, true},
		"minified":                  {"javascript", strings.Repeat("!function(e,t){for(var n=0;n<t.length;n++)e[t[n]]=!0}({},[1,2]);", 50), false},
	} {
		if found := Script(c.source, c.language); (found.Obfuscation != "") != c.isHeavy || (found.Unread != nil) != c.isHeavy {
			t.Errorf("%s: %q, gaps %v", name, found.Obfuscation, found.Unread)
		}
	}
}

func FuzzScript(f *testing.F) {
	for _, style := range slices.Concat(selfdecoding.JavaScript(), selfdecoding.Python()) {
		source, _ := style.Make(1)
		f.Add(source, style.Language)
	}
	f.Add(`powershell -w 1 -c "a(1)" & mshta "javascript:b()"`, "batch")
	f.Fuzz(func(t *testing.T, source, language string) {
		found := Script(source, language)
		for i, e := range found.Effects {
			if slices.ContainsFunc(e.From, func(from int) bool { return from < 0 || from >= i }) {
				t.Errorf("effect %d comes from %v", i, e.From)
			}
		}
	})
}
