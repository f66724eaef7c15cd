// Package resolvers builds inert programs that call APIs by hash, each with what its unstripped twin says of it.
// Their main functions return at once, and the calls have arguments of no meaning.
package resolvers

import (
	"bytes"
	_ "embed"
	"fmt"
	"hash/crc32"
	"math/bits"
	"math/rand/v2"
	"slices"
	"strings"
	"text/template"
)

//go:embed resolver.c.tmpl
var source string

// Styles are the ways in which a program keeps the addresses that it resolves.
var Styles = []string{"table", "arrays", "struct", "stack_struct", "heap_struct", "at_call", "lazy", "masked_list"}

// Program is a stripped program, with the APIs that the function at each address calls.
type Program struct {
	Built
	Name  string
	Calls map[uint64][]string
}

type api struct {
	Name, Module     string
	Arguments        int
	Hash, ModuleHash uint32
}

type worker struct{ Calls []call }

type call struct {
	// API is an index. Shape is the statement around the call.
	API   int
	Shape string
}

type plan struct {
	Style, Finder, Algorithm string
	Inline                   bool
	APIs                     []api
	Workers                  []worker
}

// known has a module's name, and then its functions, each with its number of arguments.
const known = `kernel32.dll Sleep:1 GetTickCount:0 CreateFileA:7 ReadFile:5 WriteFile:5 CloseHandle:1 CreateMutexA:3 GetLastError:0 GetTempPathA:2
DeleteFileA:1 GetComputerNameA:2 GetSystemInfo:1 VirtualAlloc:4 VirtualFree:3 GetModuleFileNameA:3 GetFileSize:2 GetCurrentProcessId:0
wininet.dll InternetOpenA:5 InternetConnectA:8 HttpOpenRequestA:8 HttpSendRequestA:5 InternetReadFile:4 InternetCloseHandle:1
advapi32.dll RegOpenKeyExA:5 RegCloseKey:1 GetUserNameA:2 ws2_32.dll socket:3 connect:3 closesocket:1 WSAStartup:2`

// Build makes one program of a style. The rest is drawn from random.
func Build(t Toolchain, level, style string, random *rand.Rand) (Program, error) {
	p := newPlan(t, style, random)
	functions := template.FuncMap{"arguments": arguments, "parameters": parameters}
	var text bytes.Buffer
	if err := template.Must(template.New("").Funcs(functions).Parse(source)).Execute(&text, p); err != nil {
		return Program{}, err
	}
	built, err := t.Compile(text.String(), level)
	name := fmt.Sprintf("%s %s %s %s %s inline=%v", t.Name, level, style, p.Finder, p.Algorithm, p.Inline)
	program := Program{Built: built, Name: name, Calls: map[uint64][]string{}}
	for addr, symbol := range built.Symbols {
		var n int
		if _, err := fmt.Sscanf(symbol, "worker%d", &n); err == nil {
			for _, c := range p.Workers[n].Calls {
				program.Calls[addr] = append(program.Calls[addr], p.APIs[c.API].Name)
			}
		}
	}
	return program, err
}

func newPlan(t Toolchain, style string, random *rand.Rand) plan {
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	p := plan{Style: style, Finder: pick("peb", "opaque"), Algorithm: pick("ror13", "djb2", "fnv1a", "crc32"), Inline: random.IntN(2) == 0}
	if t.FileType == "pe" {
		p.Finder = pick("peb", "peb", "library", "opaque")
	}
	var module string
	for word := range strings.FieldsSeq(known) {
		name, count, isFunction := strings.Cut(word, ":")
		if !isFunction {
			module = word
			continue
		}
		p.APIs = append(p.APIs, api{name, module, int(count[0] - '0'), hash(p.Algorithm, name), hash(p.Algorithm, module)})
	}
	random.Shuffle(len(p.APIs), func(i, j int) { p.APIs[i], p.APIs[j] = p.APIs[j], p.APIs[i] })
	p.APIs = p.APIs[:12+random.IntN(12)]
	for range 6 + random.IntN(4) {
		var w worker
		// The last API is resolved and never called.
		for _, i := range random.Perm(len(p.APIs) - 1)[:1+random.IntN(6)] {
			w.Calls = append(w.Calls, call{i, pick("plain", "plain", "if", "else", "loop", "check", "flag", "case")})
		}
		w.Calls[len(w.Calls)-1].Shape = pick("plain", "tail")
		p.Workers = append(p.Workers, w)
	}
	return p
}

func hash(algorithm, name string) (h uint32) {
	if algorithm == "crc32" {
		return crc32.ChecksumIEEE([]byte(name))
	}
	h = map[string]uint32{"djb2": 5381, "fnv1a": 2166136261}[algorithm]
	for _, c := range []byte(name) {
		switch algorithm {
		case "ror13":
			h = bits.RotateLeft32(h, -13) + uint32(c)
		case "djb2":
			h = 33*h + uint32(c)
		default:
			h = (h ^ uint32(c)) * 16777619
		}
	}
	return h
}

func parameters(n int) string {
	if n == 0 {
		return "void"
	}
	return strings.Join(slices.Repeat([]string{"word"}, n), ", ")
}

func arguments(n, from int) string {
	choices := []string{"x", "0", "(word)buffer", "64", "r", `(word)"example"`, "1"}
	given := make([]string, n)
	for i := range given {
		given[i] = choices[(from+3*i)%len(choices)]
	}
	return strings.Join(given, ", ")
}
