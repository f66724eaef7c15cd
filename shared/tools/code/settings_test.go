//go:build full

package code

import (
	"cmp"
	_ "embed"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"tribunal/shared/code/config"
	"tribunal/shared/code/image"
	"tribunal/shared/tools"
	"tribunal/shared/tools/tooltest"
	"tribunal/specimens/resolvers"
)

//go:embed testdata/settings.c
var settingsSource string

// planted is a program that decodes its settings with a cipher that no tool knows.
type planted struct {
	resolvers.Built
	file        *tools.File
	texts       map[string]string
	port, pause int
}

func plant(t *testing.T, toolchain resolvers.Toolchain, level string, random *rand.Rand) planted {
	n := random.IntN(9000)
	p := planted{port: 1024 + n, pause: 5000 + 7*n, texts: map[string]string{
		"host": fmt.Sprintf("update%d.example.com", n), "agent": fmt.Sprintf("Mozilla/5.0 (compatible; Example %d)", n), "method": "PUT",
		"path": fmt.Sprintf("/status/check%d", n), "mutex": fmt.Sprintf("ExampleInstance%d", n), "file": "/example-notes.txt",
		"first": "the first and longer message", "second": "ok",
	}}
	seed := random.Uint32()
	source := fmt.Sprintf("#define SEED %du\n#define PORT %d\n#define PAUSE %d\n", seed, p.port, p.pause)
	for _, name := range slices.Sorted(maps.Keys(p.texts)) {
		source += "static const unsigned char " + name + "[] = {"
		state := seed
		for _, c := range []byte(p.texts[name]) {
			state = state*1103515245 + 12345
			source += fmt.Sprint(c^byte(state>>16), ",")
		}
		source += "};\n"
	}
	flags := []string{level}
	if toolchain.FileType == "pe" {
		flags = append(flags, "-lwininet")
	}
	var err error
	if p.Built, err = toolchain.Compile(source+settingsSource, flags...); err != nil {
		t.Fatal(err)
	}
	p.file = tooltest.File(t, p.FileType, p.Bytes)
	return p
}

func (p planted) listing(t *testing.T, symbol string) string {
	var lines []string
	for addr, name := range p.Symbols {
		if name == symbol {
			lines = tooltest.Run[readOutput](t, readFunction(), p.file, fmt.Sprintf(`{"function":%q}`, image.Hex(addr))).Lines
		}
	}
	return strings.Join(lines, "\n")
}

func (p planted) checkConfig(t *testing.T) {
	var got []string
	for _, v := range tooltest.Run[ConfigOutput](t, extractConfig(), p.file, "").Config {
		got = append(got, string(v.Kind)+" "+v.Value)
		if holder := p.Symbols[p.Holder(parseHex(t, v.Where))]; v.Kind == config.UserAgent && !strings.HasPrefix(holder, "converse") {
			t.Errorf("the user agent is placed in %s", holder)
		}
	}
	want := []string{
		"host " + p.texts["host"], fmt.Sprint("port ", p.port), "user_agent " + p.texts["agent"], "http_method PUT", "url_path " + p.texts["path"],
		"mutex " + p.texts["mutex"], "file <unknown>" + p.texts["file"], "interval_ms 1000", fmt.Sprint("interval_ms ", p.pause),
		"command ping", "command echo", "command quit",
	}
	if strings.Contains(p.listing(t, "dispatch"), "switch of") {
		want = append(want, "command 0x21", "command 0x22", "command 0x23", "command 0x25", "command 0x26", "command 0x27")
	}
	slices.Sort(got)
	slices.Sort(want)
	if got = slices.Compact(got); !slices.Equal(got, want) {
		t.Errorf("settings:\n got %q\nwant %q", got, want)
	}
}

func (p planted) checkSigns(t *testing.T) {
	var got []string
	for _, sign := range tooltest.Run[evasionOutput](t, antiAnalysisScan(), p.file, "").Signs {
		got = append(got, sign.Kind+" "+p.Symbols[parseHex(t, cmp.Or(sign.Function, "0"))])
		if sign.Kind == "long_sleep" && p.Symbols[parseHex(t, sign.Function)] == "linger" && !strings.Contains(sign.Value, " 90 s") {
			t.Errorf("the wait: %s", sign.Value)
		}
	}
	for _, want := range []string{"processors unsuitable", "memory unsuitable", "date unsuitable", "long_sleep linger"} {
		if !slices.Contains(got, want) {
			t.Errorf("no %s among %q", want, got)
		}
	}
}

var printed = regexp.MustCompile(`(?m)(?:call|jmp|bl?) .* ; puts(?:\(("[^"]*")?.*)?$`)

func (p planted) checkListings(t *testing.T) {
	var got []string
	for _, match := range printed.FindAllStringSubmatch(p.listing(t, "reuse"), -1) {
		got = append(got, match[1])
	}
	if want := []string{`"` + p.texts["first"] + `"`, `"ok"`, "", ""}; !slices.Equal(got, want) {
		t.Errorf("a buffer's content at each call: got %q, want %q", got, want)
	}
	dispatch := p.listing(t, "dispatch")
	if strings.Contains(dispatch, "switch of") != strings.Contains(dispatch, "; case 0x25 of") || strings.Contains(dispatch, "jmp rax ; unknown") {
		t.Errorf("the switch:\n%s", dispatch)
	}
	if converse := p.listing(t, "converse"); strings.Contains(converse, "-0x80000000") {
		t.Errorf("a flag is signed:\n%s", converse)
	}
}

func isCopyOfDecoder(symbol string) bool { return strings.HasPrefix(symbol, "decode.") }

func (p planted) checkDecoder(t *testing.T) {
	decoded := tooltest.Run[stringsOutput](t, decodeStringBlobs(), p.file, "").Strings
	for _, name := range []string{"first", "method", "second"} {
		at := slices.IndexFunc(decoded, func(s stringEntry) bool { return s.Text == p.texts[name] })
		// A copy of the decoder that the compiler made for one short text has no longer one to vouch for it.
		if at < 0 && name != "first" && slices.ContainsFunc(slices.Collect(maps.Values(p.Symbols)), isCopyOfDecoder) {
			continue
		} else if at < 0 {
			t.Errorf("%q is not among %+v", p.texts[name], decoded)
			continue
		}
		out := tooltest.Run[decoderOutput](t, runDecoder(), p.file, fmt.Sprintf(`{"address":%q}`, decoded[at].Address))
		if len(out.Results) == 0 || out.Results[0].Text != p.texts[name] || out.AgentSupplied != "" {
			t.Errorf("run_decoder on %q: %+v", p.texts[name], out)
		}
	}
}

func TestAProgramsSettingsChecksAndListingsAreTrue(t *testing.T) {
	seed := parseHex(t, cmp.Or(os.Getenv("TRIBUNAL_SEED"), "1"))
	toolchains := slices.DeleteFunc(resolvers.Toolchains(), func(c resolvers.Toolchain) bool { return slices.Contains(c.Command, "-nostdlib") })
	toolchains = append(toolchains, resolvers.Toolchain{Name: "gcc-arm64", FileType: "elf", Command: []string{"aarch64-linux-gnu-gcc"}, Strip: "aarch64-linux-gnu-strip"})
	for i, toolchain := range toolchains {
		for j, level := range resolvers.Levels {
			if os.Getenv("TRIBUNAL_SEED") == "" && (i+j)%2 != 0 {
				continue
			}
			t.Run(toolchain.Name+level, func(t *testing.T) {
				tooltest.Program(t, toolchain.Command[0])
				p := plant(t, toolchain, level, rand.New(rand.NewPCG(seed, uint64(10*i+j))))
				p.checkConfig(t)
				p.checkSigns(t)
				p.checkListings(t)
				p.checkDecoder(t)
			})
		}
	}
}
