//go:build full

package console

import (
	"archive/zip"
	"bytes"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"tribunal/e2e/browsertest"
	"tribunal/e2e/harness"
	"tribunal/shared/evidence/ledger"
	"tribunal/shared/report/finished/finishedtest"
	"tribunal/shared/run"
	"tribunal/shared/text/escape"
	"tribunal/specimens/documents"
	"tribunal/specimens/traces"
)

// TestConsole is one sitting at one server: each part builds on what the earlier ones left.
func TestConsole(t *testing.T) {
	var sprung atomic.Int32
	bait := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { sprung.Add(1) }))
	defer bait.Close()
	trap := finishedtest.Trap(bait.URL + "/x")
	u := user{browsertest.Start(t), t}
	s := newServer(t, trap)

	u.Do(chromedp.Navigate(s.url))
	u.sees(".empty", "No runs yet")
	u.looks("runs-empty")
	note := followARun(u, s)
	readItsEvidence(u)
	verifyItsSeal(u, s, note)
	findSamplesThatShareAnIndicator(u)
	showHostileText(u, trap)
	defangAsTheReportDoes(u)
	backtestAndRescan(u, s)
	searchAndPage(u)

	for _, address := range u.Requests() {
		if !strings.HasPrefix(address, s.url+"/") && !strings.HasPrefix(address, "data:") {
			t.Errorf("the page asked for %s", address)
		}
	}
	if sprung.Load() > 0 || len(u.Problems()) > 0 {
		t.Errorf("%d requests reached the trap; the page's errors: %q", sprung.Load(), u.Problems())
	}

	reviewHoldAndExport(u, note)
	deferAndCancel(u, s)
	purge(u, note)
}

func followARun(u user, s *server) string {
	s.judge.Lock()
	release := sync.OnceFunc(s.judge.Unlock)
	defer release()
	u.clicks("a", "Submit a file")
	u.chooses("files", write(u.t, "minutes.txt", harness.Note))
	u.enters("model", hostedModel)
	u.enters("case_id", "IR-2041")
	u.clicks("label", "Urgent")
	u.looks("submit")
	u.clicks("button", "Analyse 1 file")

	u.sees(`.stages [data-status="running"]`, "verdict")
	u.sees(`.stages [data-status="done"]`, "debate")
	u.sees(".progress td", "mediator")
	u.sees(".run-head", "urgent")
	u.sees(".run-head", "case IR-2041")
	u.until(`/\$0\.\d*[1-9]/.test(document.querySelector(".figures").textContent)`)
	u.looks("progress")
	release()
	u.sees("#standing", "Benign")
	u.until(`document.querySelector("iframe")?.getAttribute("sandbox") === "allow-scripts"`)
	return u.runID()
}

func readItsEvidence(u user) {
	u.opensTab("Debate")
	u.sees(".change.bad", "takes orders from")
	u.sees(".change.good", "only mentions")
	u.looks("debate")
	u.opensTab("Findings")
	u.sees(".card", "Sent back to be mended")
	u.looks("findings")
	u.opensTab("Ledger")
	u.searches("search_bytes")
	u.until(`document.querySelectorAll("tbody tr").length === 1`)

	u.Do(chromedp.KeyEvent(kb.Tab + kb.Tab + kb.Enter))
	u.sees("dialog .facts", `{"text":"slides"}`)
	u.Do(chromedp.KeyEvent(kb.Escape))
	u.until(`!document.querySelector("dialog") && document.activeElement.matches(".cite")`)
}

func verifyItsSeal(u user, s *server, id string) {
	u.opensTab("Bundle")
	u.clicks("button", "Verify the seal")
	u.sees("#verification", "Intact.")
	u.looks("bundle")

	stored := filepath.Join(s.home, "blobs", run.BundlePrefix(id), "report.md")
	original, err := os.ReadFile(stored)
	must(u.t, err)
	must(u.t, os.WriteFile(stored, append([]byte("x"), original...), 0o600))
	u.clicks("button", "Verify the seal")
	u.sees("#verification .bad", "report.md")
	must(u.t, os.WriteFile(stored, original, 0o600))
}

func findSamplesThatShareAnIndicator(u user) {
	mail, err := documents.MailWithZippedScript()
	must(u.t, err)
	u.visits("#/submit")
	u.chooses("files", write(u.t, "Overdue invoice.eml", mail.Bytes), write(u.t, "Second notice.eml", append([]byte("X-Copy: 2\r\n"), mail.Bytes...)))
	u.clicks("button", "Analyse 2 files")
	u.sees("#toast", "2 of 2 files submitted")
	u.visits("#/runs")
	u.until(`document.querySelectorAll(".badge.bad").length === 2`)
	u.clicks("a", "Overdue invoice.eml")
	u.sees(".run-head", run.LabelOffline)
	u.opensTab("Claims")
	u.looks("claims")
	u.opensTab("Ledger")
	u.looks("ledger")
	u.opensTab("Indicators")
	u.sees("a.shared", "1 other sample")
	u.looks("indicators")

	defanged := escape.Text(documents.ZippedScriptURL)
	u.until("(" + holding("tr", defanged) + `.querySelector(".cite").click(), true)`)
	u.sees("dialog mark", defanged)
	u.looks("entry")
	u.Do(chromedp.KeyEvent(kb.Escape))
	u.opensTab("Report")
	u.looks("report")
	u.opensTab("Indicators")
	u.clicks("a", defanged)
	u.sees(".runs", "Second notice.eml")
	u.looks("indicator")
}

func showHostileText(u user, trap string) {
	staysText := func(page string) {
		u.t.Helper()
		u.sees("main, dialog", `<img src=`)
		u.sees("main, dialog", `\u202egpj.exe`)
		if text := u.text("body") + browsertest.Eval[string](u.Browser, "document.title"); strings.ContainsAny(text, "\u202e\x1b\u009b") || strings.Contains(text, "http://") {
			u.t.Errorf("%s shows a control character or a live address:\n%q", page, text)
		}
		if browsertest.Eval[bool](u.Browser, `"sprung" in window || document.querySelectorAll("img, script, style").length !== 2`) {
			u.t.Errorf("%s: the sample's markup took effect", page)
		}
		u.looks("hostile-" + strings.ToLower(page))
	}
	u.drops(trap, "Dear reader, "+trap)
	u.enters("model", hostedModel)
	u.enters("case_id", "<b>case</b>")
	staysText("Submit")
	u.clicks("button", "Analyse 1 file")
	u.sees("#standing", "Suspicious")
	for _, tab := range []string{"Report", "Progress", "Claims", "Debate", "Findings", "Indicators", "Custody", "Ledger"} {
		u.opensTab(tab)
		staysText(tab)
	}
	u.until(`([...document.querySelectorAll("tr")].find(row => row.cells[1].textContent === "strings").querySelector(".cite").click(), true)`)
	u.sees("dialog pre", "window.sprung")
	staysText("Entry")
	u.visits("#/runs")
	staysText("Runs")
}

func defangAsTheReportDoes(u user) {
	for _, text := range []string{
		"see https://a.example.com/b.zip?c=1 now", "ftp://files.example/x", "at 192.0.2.7:80 or c2.test.", "WWW.EXAMPLE.ORG",
		"invoice.zip setup.py kernel32.dll System.IO.File claim.uncited T1059.001", "hxxp://a[.]example/", "a\u202eb\u200b\x00\U000e0041",
	} {
		script := js(`import("/assets/kit/inert.js").then(module => module.inert(%s))`, text)
		if got := browsertest.Run(u.Browser, chromedp.Evaluate[string](script, chromedp.EvalAwaitPromise)); got != escape.Text(text) {
			u.t.Errorf("the page writes %q, and the report %q", got, escape.Text(text))
		}
	}
}

func backtestAndRescan(u user, s *server) {
	script := []byte("@echo off\r\nlantern.exe --light\r\n")
	report, err := traces.Run{SHA256: ledger.Digest(script), Name: "lamp.bat", Children: []traces.Process{
		{Image: `C:\Tools\lantern.exe`, CommandLine: "lantern.exe --light"},
	}}.CAPEReport()
	must(u.t, err)
	u.visits("#/submit")
	u.chooses("files", write(u.t, "lamp.bat", script))
	u.chooses("sandbox_report", write(u.t, "cape.json", report))
	u.clicks(".teams label", "The offline agents look first")
	u.enters("model", hostedModel)
	u.clicks("button", "Analyse 1 file")
	u.sees(".run-head", run.LabelScreened)

	var rules bytes.Buffer
	archive := zip.NewWriter(&rules)
	must(u.t, archive.AddFS(os.DirFS("testdata")))
	must(u.t, archive.Close())
	u.visits("#/rescans")
	u.clicks("button", "Backtest")
	u.chooses("rules", write(u.t, "rules.zip", rules.Bytes()))
	u.looks("backtest-form")
	u.confirms("Start the backtest")
	u.sees(".changes", "lamp.bat")
	u.sees(".card h2", "Today: Benign")
	u.sees(".notice", "The estimate")
	u.looks("backtest")

	s.do("rules", "add", "testdata")
	u.visits("#/rescans")
	u.clicks("button", "Rescan")
	u.confirms("Start the rescan")
	u.until(`document.querySelector(".changes a .badge:is(.good, .warn, .bad)")`)
	u.looks("rescan")
	u.clicks(".changes a:has(.badge)", "")
	u.sees(".notice", "A rescan started this run")
	u.visits("#/rescans")
	u.looks("rescans")
}

func searchAndPage(u user) {
	u.visits("#/runs")
	u.looks("runs")
	for text, want := range map[string][]string{
		"minutes":                              {"minutes.txt"},
		"IR-2041":                              {"minutes.txt"},
		ledger.Digest(harness.Note):            {"minutes.txt"},
		escape.Text(documents.ZippedScriptURL): {"Overdue invoice.eml", "Second notice.eml"},
		"nothing of the kind":                  {},
	} {
		u.visits("#/runs")
		u.searches(text + kb.Enter)
		u.until(`/Matched by|No run matches/.test(document.querySelector("main").textContent)`)
		if got := browsertest.Eval[[]string](u.Browser, `[...document.querySelectorAll("a.name")].map(a => a.textContent).sort()`); !slices.Equal(got, want) {
			u.t.Errorf("a search for %q found %q", text, got)
		}
	}
	u.visits("#/runs?verdict=Malware&limit=1")
	first := u.text(".runs a.name")
	u.clicks("a", "Older")
	u.sees(".pager", "Page 2")
	if second := u.text(".runs a.name"); second == first || !strings.HasSuffix(second, ".eml") {
		u.t.Errorf("the pages hold %q and %q", first, second)
	}
	u.clicks("a", "Newer")
	u.sees(".runs", first)
}
