package config

import (
	"strconv"
	"strings"
	"testing"

	"tribunal/shared/code/effect"
)

func TestSettingsInEffects(t *testing.T) {
	made := func(kind effect.Kind, via, target string, arguments ...string) effect.Effect {
		return effect.Effect{Kind: kind, Via: via, Target: target, Arguments: arguments, Where: "line 1"}
	}
	compares := func(word string) effect.Effect { return made(effect.Calls, "System.String::op_Equality", word) }
	connects := made(effect.Sends, "System.Net.Sockets.TcpClient::.ctor", "192.0.2.7", "4444")
	for want, effects := range map[string][]effect.Effect{
		"url https://a.example:8443/b/c?d=1; host a.example; port 8443; url_path /b/c": {made(effect.Fetches, "fetch", "https://a.example:8443/b/c?d=1")},
		"host 2001:db8::1; port 80": {made(effect.Sends, "connect", "[2001:db8::1]:80")},
		"user_agent Example/1.0":    {made(effect.Sets, "XMLHTTP.setRequestHeader", "user-agent", "Example/1.0")},
		"mutex Once":                {made(effect.Calls, "System.Threading.Mutex::.ctor", "true", "Once")},
		"interval_ms 1500":          {made(effect.Calls, "time.sleep", "1.5")},
		"interval_ms 250":           {made(effect.Calls, "WScript.Sleep", "250")},
		`registry HKCU\Software\A`:  {made(effect.Sets, "WScript.Shell.RegWrite", `HKCU\Software\A`, "b")},
		`file <unknown>\a.txt`:      {made(effect.Writes, "ADODB.Stream.SaveToFile", effect.Unknown+`\a.txt`)},
		"host 192.0.2.7; port 4444": {connects, compares("a"), compares("b")},
		"host 192.0.2.7; port 4444; command a; command b; command c": {connects, compares("a"), compares("b"), compares("c")},
		"": {compares("a"), compares("b"), compares("c"), made(effect.Runs, "exec", effect.Unknown), made(effect.Calls, "time.sleep", "NaN")},
	} {
		var got []string
		for _, v := range InEffects(effects) {
			if got = append(got, string(v.Kind)+" "+v.Value); v.Where != "line 1" || v.Via == "" {
				t.Errorf("no place: %+v", v)
			}
		}
		if strings.Join(got, "; ") != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestOneKindDoesNotCrowdOutAnother(t *testing.T) {
	var list List
	for i := range mostOfKind + 3 {
		list.Add(Value{Kind: File, Value: strconv.Itoa(i)}, Value{Kind: Host, Value: "a.example"})
	}
	if len(list.Of(File)) != mostOfKind || len(list.Of(Host)) != 1 || list.LeftOut != 3 {
		t.Errorf("%d values, %d left out", len(list.Config), list.LeftOut)
	}
}
