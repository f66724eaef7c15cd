package finishedtest

import (
	"testing"

	"tribunal/shared/answer/verdict"
	"tribunal/shared/ioc"
)

// The bytes that the Implant run's sample holds.
const (
	EncodedHost = "\x91\x82\x73\x64\x55\x46\x37\x28\x19\x0a\xfb\xec"
	DecoderLoop = "\x8a\x04\x0e\x32\x04\x17\x88\x04\x0e\x41\xe8\x01\x02\x03\x04\x42\x83\xe2\x0f\x39\xd9\x72\xe9\x5f\x5e\xc3"
	APIHashes   = "\x11\x22\x33\x44--\x55\x66\x77\x88--\x99\xaa\xbb\xcc"
)

// Implant is a program that hides its settings, takes commands, and has an indicator of each kind that is no address.
func Implant(t testing.TB) *Builder {
	b := New(t, "agent.exe", []byte("MZ"+EncodedHost+DecoderLoop+APIHashes))
	settings := b.Entry("extract_config", `{"summary":"4 values.","config":[{"kind":"host","value":"203.0.113.7","via":"connect","where":"0x1210"},
		{"kind":"interval_ms","value":"90000","via":"Sleep"},{"kind":"command","value":"shell","via":"table","where":"0x3000","handler":"0x1870"}]}`)
	b.Entry("decode_string_blobs", `{"summary":"1 string.","strings":[{"text":"203.0.113.7","scheme":"xor","key":"5a","address":"0x4000","encoded":"9182736455463728190afbec"}],
		"decoders":[{"function":"0x1100","code":"8a040e32041788040e41??????????4283e20f39d972e95f5ec3"}]}`)
	b.Entry("resolve_api_hashes", `{"summary":"3 names.","hashes":[{"name":"connect","hash":"0x44332211","algorithm":"ror13","calls":[{"function":"0x1200"}]},
		{"name":"Sleep","hash":"0x88776655","algorithm":"ror13"},{"name":"WinExec","hash":"0xccbbaa99","algorithm":"ror13"}]}`)
	read := b.Entry("read_function", `{"summary":"The function at 0x1870 has 3 instructions.","lines":["0x1870 push rbx","0x1871 call WinExec","0x1876 ret"]}`)
	b.Judge(verdict.Malware, 0.9, "It hands what it receives to WinExec.", "Isolate the host.", read)
	for _, indicator := range []ioc.Indicator{
		{Type: ioc.IPv4, Value: "203.0.113.7"}, {Type: ioc.Port, Value: "4444"}, {Type: ioc.URIPath, Value: "/gate/v2"},
		{Type: ioc.UserAgent, Value: `Sync/1.0 ("beta"; x)`}, {Type: ioc.Key, Value: "hex:00ff17"}, {Type: ioc.Mutex, Value: `Global\it's-mine`},
		{Type: ioc.Email, Value: "drop@sender.example.net"}, {Type: ioc.FilePath, Value: "update.exe"},
	} {
		b.Indicator(indicator.Type, indicator.Value, "", false, settings)
		b.Verdict.Indicators[len(b.Verdict.Indicators)-1].Basis = ioc.UsedByCode
	}
	return b
}
