//go:build full

package cil

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"math/rand/v2"
	"net"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"tribunal/shared/code/effect"
	"tribunal/shared/code/interpret"
	"tribunal/shared/formats/dotnet/dotnettest"
	"tribunal/shared/text"
	"tribunal/shared/tools/tooltest"
)

func compiled(t *testing.T, members string, resources map[string][]byte, options ...string) []byte {
	source := string(must(os.ReadFile("testdata/decoders.cs"))) + "class P {\n" + members + "\n}"
	return dotnettest.Compile(t, tooltest.Program(t, "mcs"), source, resources, options...)
}

// generate returns a program that hides a text in each style, each in a place that the seed picks, and the texts by style.
func generate(t *testing.T, seed uint64) (program []byte, planted map[string]string) {
	random, resources := rand.New(rand.NewPCG(seed, 1)), map[string][]byte{}
	places := []string{
		"static string f%d = %s;",
		"public static void Handler%d(object sender, EventArgs e) { Console.WriteLine(%s); }",
		"string P%d { get { return %s; } }",
		"public int Use%d(int n) { if (n == 12345) { var s = %s; return s.Length; } return 0; }",
		"static Func<string> later%d = () => %s;",
	}
	var members, main strings.Builder
	planted = map[string]string{}
	for i, name := range slices.Sorted(maps.Keys(styles())) {
		planted[name] = fmt.Sprintf("https://m%x.example.com/%x", random.Uint32(), random.Uint64())
		expression := styles()[name](planting{random, []byte(planted[name]), resources})
		if place := random.IntN(len(places) + 2); place < len(places) {
			fmt.Fprintf(&members, places[place]+"\n", i, expression)
		} else {
			fmt.Fprintf(&main, "if (args.Length != %d) Console.WriteLine(%s);\n", i, expression)
		}
	}
	optimise := []string{"-optimize+", "-optimize-"}[seed%2]
	return compiled(t, members.String()+"static void Main(string[] args) {"+main.String()+"}", resources, optimise), planted
}

func TestSelfDecodingPrograms(t *testing.T) {
	found, total := 0, 0
	for seed := range strings.FieldsSeq(cmp.Or(os.Getenv("TRIBUNAL_SEEDS"), "1 2 3 4")) {
		program, planted := generate(t, must(strconv.ParseUint(seed, 10, 64)))
		got := interpreted(t, program)
		for style, hidden := range planted {
			total++
			if slices.Contains(got.Texts, hidden) {
				found++
			} else {
				t.Errorf("seed %s: the style %q was not undone", seed, style)
			}
		}
		if len(got.Unread) > 0 || !reflect.DeepEqual(got, interpreted(t, program)) {
			t.Errorf("seed %s: gaps %v, or two results differ", seed, got.Unread)
		}
	}
	t.Logf("%d of %d texts found, in %d styles", found, total, len(styles()))
}

func TestDamagedProgramsCauseNoFault(t *testing.T) {
	program, _ := generate(t, 1)
	random := rand.New(rand.NewPCG(2, 2))
	for round := range 300 {
		damaged := slices.Clone(program)
		for range 1 + round%40 {
			damaged[random.IntN(len(damaged))] = byte(random.IntN(256) >> (round % 3 * 2))
		}
		if fault := faultIn(damaged); fault != nil {
			t.Errorf("round %d: %v", round, fault)
		}
	}
}

func TestALoadedAssemblyIsAPiece(t *testing.T) {
	inner := dotnettest.Program(marker, dotnettest.MainIL, dotnettest.DecodeIL)
	got := interpreted(t, compiled(t, `static void Main() {
		var stream = typeof(P).Assembly.GetManifestResourceStream("inner");
		var data = new byte[stream.Length];
		stream.Read(data, 0, data.Length);
		for (int i = 0; i < data.Length; i++) data[i] ^= 0x5a;
		AppDomain.CurrentDomain.Load(D.Gunzip(data));
	}`, map[string][]byte{"inner": text.XOR(gzipped(inner), []byte{0x5a})}))
	isInner := func(piece interpret.Piece) bool { return bytes.Equal(piece.Data, inner) }
	if !slices.ContainsFunc(got.Pieces, isInner) || !slices.ContainsFunc(got.Effects, func(e effect.Effect) bool { return e.Kind == effect.Loads }) {
		t.Errorf("%d pieces, effects %+v", len(got.Pieces), got.Effects)
	}
}

func TestWhatCannotBeFollowedIsAGapAndTouchesNothing(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "made")
	listener := must(net.Listen("tcp", "127.0.0.1:0")).(*net.TCPListener)
	defer listener.Close()
	for name, key := range map[string]string{
		"loop":       "int key = 0; while (key >= 0) key &= 1;",
		"array":      "var all = new List<long[]>(); while (all.Count >= 0) all.Add(new long[1 << 20]); int key = 1;",
		"string":     `var all = "x"; while (all != null) all += all; int key = 1;`,
		"query":      "int key = Enumerable.Range(0, int.MaxValue).Sum();",
		"derivation": `int key = new Rfc2898DeriveBytes("a", new byte[8], int.MaxValue).GetBytes(1)[0];`,
		"file":       `File.WriteAllText("` + path + `", "a"); int key = File.ReadAllBytes("` + path + `.key")[0];`,
		"socket":     fmt.Sprintf(`int key = new System.Net.Sockets.TcpClient("127.0.0.1", %d).GetStream().ReadByte();`, listener.Addr().(*net.TCPAddr).Port),
		"process":    `int key = System.Diagnostics.Process.Start("touch", "` + path + `").ExitCode;`,
	} {
		got := interpreted(t, compiled(t, `static string Decode(string s) { `+key+` return D.Builder(s, key); }
			static void Main() { Console.WriteLine(Decode("some scrambled text")); }`, nil))
		if len(got.Unread) == 0 || slices.ContainsFunc(got.Texts, func(s string) bool { return len(s) == len("some scrambled text") }) {
			t.Errorf("%s: gaps %v, and texts %.60q", name, got.Unread, got.Texts)
		}
	}
	must(0, listener.SetDeadline(time.Now().Add(20*time.Millisecond)))
	if _, err := listener.Accept(); err == nil || len(must(os.ReadDir(dir))) > 0 {
		t.Error("the socket was reached, or a file was made")
	}
}

func TestLoopsThatWaitAreNoGap(t *testing.T) {
	got := interpreted(t, compiled(t, `static void Serve() { while (true) { Console.WriteLine(Console.ReadLine()); System.Threading.Thread.Sleep(5); } }
		static void Main(string[] args) {
			if (args.Length > 0) Serve();
			for (int i = 0; i < 1000000000; i++) System.Threading.Thread.Sleep(1);
			var chars = `+quoted(text.XOR([]byte(marker), []byte{9}))+`.ToCharArray();
			for (int i = 0; i < chars.Length; i++) chars[i] ^= (char)9;
			Console.WriteLine(chars);
		}`, nil))
	if len(got.Unread) > 0 || !slices.Contains(got.Texts, marker) {
		t.Errorf("gaps %v, texts %q", got.Unread, got.Texts)
	}
}
