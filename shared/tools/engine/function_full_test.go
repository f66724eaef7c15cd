//go:build full

package engine

import (
	"archive/zip"
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"tribunal/shared/tools"
	"tribunal/shared/tools/engine/python"
	"tribunal/shared/tools/tooltest"
)

const builtZips = "../../../build/engines"

func python312(t *testing.T) string {
	python := os.Getenv("TRIBUNAL_TEST_PYTHON312")
	if python == "" {
		tooltest.Missing(t, "$TRIBUNAL_TEST_PYTHON312")
	}
	return python
}

// zipRemote runs the handler of one built zip on a bare Python, and serves its links from a loopback server.
type zipRemote struct {
	name, tmp, served, url string
	events                 io.Writer
	replies                *bufio.Reader
}

func startZip(t *testing.T, name string) *zipRemote {
	type entry struct {
		Name, Zip, Handler, Runtime string
		Tools                       []string
	}
	var manifest struct{ Engines []entry }
	content, err := os.ReadFile(filepath.Join(builtZips, "manifest.json"))
	if err != nil {
		tooltest.Missing(t, "the output of `make engines-zip`")
	}
	if err := json.Unmarshal(content, &manifest); err != nil {
		t.Fatal(err)
	}
	built := manifest.Engines[slices.IndexFunc(manifest.Engines, func(e entry) bool { return e.Name == name })]
	engine, _ := python.Find(name)
	equal(t, built.Tools, engine.Tools)
	equal(t, built.Runtime, "python3.12")

	archive, err := zip.OpenReader(filepath.Join(builtZips, built.Zip))
	if err != nil {
		t.Fatal(err)
	}
	defer archive.Close()
	var size uint64
	for _, file := range archive.File {
		size += file.UncompressedSize64
	}
	t.Logf("%s unpacks to %d MB", built.Zip, size>>20)
	task := t.TempDir()
	if err := os.CopyFS(task, archive); err != nil || size > 250<<20 {
		t.Fatal(size, err)
	}
	// An environment with no packages, so that only the zip can supply them.
	bare := t.TempDir()
	if err := exec.Command(python312(t), "-m", "venv", "--without-pip", bare).Run(); err != nil {
		t.Fatal(err)
	}

	remote := &zipRemote{name: name, tmp: t.TempDir(), served: t.TempDir()}
	server := httptest.NewServer(storeIn(remote.served))
	t.Cleanup(server.Close)
	command := exec.Command(filepath.Join(bare, "bin", "python"), "testdata/invoke.py", task, built.Handler)
	command.Env, command.Stderr = []string{"TMPDIR=" + remote.tmp}, os.Stderr
	events, _ := command.StdinPipe()
	replies, _ := command.StdoutPipe()
	if err := command.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = errors.Join(events.Close(), command.Wait()) })
	remote.url, remote.events, remote.replies = server.URL+"/", events, bufio.NewReader(replies)
	return remote
}

func (z *zipRemote) Invoke(_ context.Context, engine string, payload []byte) ([]byte, error) {
	if _, err := z.events.Write(append(payload, '\n')); err != nil || engine != z.name {
		return nil, errors.Join(err, errors.New("cannot invoke "+engine))
	}
	return z.replies.ReadBytes('\n')
}

func (z *zipRemote) Link(_ context.Context, file *tools.File) (string, error) {
	content, err := io.ReadAll(file.Reader())
	return z.url + file.SHA256 + "?signature=hush", errors.Join(err, os.WriteFile(filepath.Join(z.served, file.SHA256), content, 0o600))
}

func (*zipRemote) Ready(string) error { return nil }

func (z *zipRemote) BatchLink(ctx context.Context, batch *tools.File) (string, error) {
	return z.Link(ctx, batch)
}

func storeIn(folder string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if r.Method != http.MethodPut {
			http.FileServer(http.Dir(folder)).ServeHTTP(w, r)
			return
		}
		content, err := io.ReadAll(r.Body)
		if errors.Join(err, os.WriteFile(filepath.Join(folder, filepath.Base(r.URL.Path)), content, 0o600)) != nil {
			w.WriteHeader(http.StatusInternalServerError)
		}
	}
}

func (z *zipRemote) OutputLink(_ context.Context, _ *tools.File, digest string) (string, func(io.Writer) error, error) {
	return z.url + digest, func(w io.Writer) error {
		content, err := os.ReadFile(filepath.Join(z.served, digest))
		_, writing := w.Write(content)
		return errors.Join(err, writing)
	}, nil
}

func (z *zipRemote) RulesLink(_ context.Context, digest string, archive func(io.Writer) error) (string, error) {
	var content bytes.Buffer
	err := archive(&content)
	return z.url + digest, errors.Join(err, os.WriteFile(filepath.Join(z.served, digest), content.Bytes(), 0o600))
}

func TestYARAZip(t *testing.T) {
	remote := startZip(t, python.YARA)
	h := functions{remote}
	first, second := tooltest.File(t, "unknown", marked()), tooltest.File(t, "text", []byte("mshta http://a.example/"))
	first.RuleDirs = []string{folderOf(t, map[string]string{"a.yar": usersRules})}
	out := tooltest.Run[YARAOutput](t, yaraScan(h), first, "")
	equal(t, ruleNames(out), []string{"before", "after"})
	equal(t, len(out.Broken), 1)
	checkVBA(t, h)
	checkMembers(t, h)
	checkTimeOut(t, h)
	equal(t, ruleNames(tooltest.Run[YARAOutput](t, yaraScan(h), second, "")), []string{"mshta_remote_content"})
	_ = filepath.WalkDir(remote.tmp, func(path string, entry fs.DirEntry, _ error) error {
		if entry.Name() == "sample" {
			t.Errorf("%s outlives its invocation", path)
		}
		return nil
	})

	second.SHA256 = strings.Repeat("0", 64)
	_, err := yaraScan(h).Run(t.Context(), second, nil)
	wantError(t, err, tools.StatusFailed, "another digest")
	remote.served = t.TempDir()
	second.SHA256 = strings.Repeat("1", 64)
	_, err = yaraScan(h).Run(t.Context(), second, nil)
	equal(t, err.Error(), "yara_scan did not finish: fetching the sample gave HTTP 404")
}

func TestCapaZip(t *testing.T) {
	h := functions{startZip(t, python.Capa)}
	if out := tooltest.Run[CapaOutput](t, capa(h), tooltest.File(t, "pe", callsProgram(t)), ""); out.Rules == 0 || len(out.Capabilities) != out.Rules {
		t.Errorf("%+v", out)
	}
	checkFLOSS(t, h)
}
