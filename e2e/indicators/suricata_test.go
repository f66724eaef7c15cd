//go:build full

package indicators

import (
	"fmt"
	"net/netip"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"tribunal/e2e/harness"
	"tribunal/shared/report/export"
	"tribunal/shared/report/finished/finishedtest"
	"tribunal/shared/tools/tooltest"
	"tribunal/specimens/demo"
	"tribunal/specimens/traces"
)

// alertsOn has Suricata read a capture from a file. A rule that does not load fails the test.
func alertsOn(t *testing.T, rules, capture []byte) string {
	t.Helper()
	dir := t.TempDir()
	const settings = "%YAML 1.1\n---\nvars: {address-groups: {HOME_NET: any}}\noutputs:\n  - fast: {enabled: yes, filename: fast.log}\n" +
		"classification-file: classes\nreference-config-file: empty\nthreshold-file: empty\n" +
		"app-layer: {protocols: {http: {enabled: yes}, tls: {enabled: yes}, dns: {enabled: yes}}}\n"
	for name, content := range map[string][]byte{
		"settings.yaml": []byte(settings), "classes": []byte("config classification: trojan-activity,Trojan,1\n"), "empty": nil, "draft.rules": rules, "capture": capture,
	} {
		if err := os.WriteFile(filepath.Join(dir, name), content, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	suricata := exec.CommandContext(t.Context(), tooltest.Program(t, "suricata"),
		"-c", "settings.yaml", "-S", "draft.rules", "-r", "capture", "-l", ".", "-k", "none", "--runmode", "single", "--init-errors-fatal")
	suricata.Dir = dir
	if output, err := suricata.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s\n%s", err, output, rules)
	}
	return string(read(t, filepath.Join(dir, "fast.log")))
}

func TestSuricataFiresOnTheSpecimensCapture(t *testing.T) {
	s := must(demo.Specimen())
	rules := harness.New(t).Analyse(harness.Job{Name: s.Name, Bytes: s.Bytes, SandboxReport: s.SandboxReport, Pcap: s.Capture}).Text(export.SuricataDraft)
	alerts := alertsOn(t, []byte(rules), s.Capture)
	// The capture has no TLS, and no connection to some addresses.
	expected := regexp.MustCompile(`(?m)^alert (?:http|dns) .* sid:(\d+);`).FindAllStringSubmatch(rules, -1)
	for _, rule := range expected {
		if !strings.Contains(alerts, ":"+rule[1]+":") {
			t.Errorf("did not fire: %s", rule[0])
		}
	}
	if len(expected) < 2 || strings.Contains(alerts, "192.0.2.80:") {
		t.Errorf("too few rules, or an alert on the revocation server:\n%s\n%s", rules, alerts)
	}
}

func TestSuricataTakesEveryKindOfDraft(t *testing.T) {
	client := netip.MustParseAddrPort("10.0.0.5:50000")
	request := func(server, path, agent string) []traces.Packet {
		sent := fmt.Appendf(nil, "GET %s HTTP/1.1\r\nHost: a.example.com\r\nUser-Agent: %s\r\n\r\n", path, agent)
		return traces.Connection(0, client, netip.MustParseAddrPort(server), sent, []byte("HTTP/1.1 200 OK\r\nContent-Length: 0\r\n\r\n"))
	}
	ordinary := traces.Pcap(traces.Ethernet, request("192.0.2.1:80", "/news", "curl/8"))
	hostile := must(export.Drafts(finishedtest.Hostile(t, "http://trap.example.com/x").Run))[export.SuricataDraft]
	implant := must(export.Drafts(finishedtest.Implant(t).Run))[export.SuricataDraft]
	if alerts := alertsOn(t, hostile, ordinary) + alertsOn(t, implant, ordinary); alerts != "" {
		t.Errorf("ordinary traffic raised %s", alerts)
	}
	alerts := alertsOn(t, implant, traces.Pcap(traces.Ethernet, request("203.0.113.7:4444", "/gate/v2?id=1", `Sync/1.0 ("beta"; x)`)))
	for _, want := range []string{"ipv4 in ip", "ipv4 in tcp", "uri_path in http", "user_agent in http"} {
		if !strings.Contains(alerts, want) {
			t.Errorf("no alert on %s:\n%s", want, alerts)
		}
	}
}
