//go:build full

package installers

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"tribunal/shared/formats/filetype"
	"tribunal/shared/sample"
	"tribunal/shared/tools"
	"tribunal/shared/tools/container"
	"tribunal/shared/tools/installer"
	"tribunal/shared/tools/tooltest"
)

const (
	marker  = "https://example.org/marker/end"
	command = "echo " + marker
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// workshop is a folder in which a producer runs. Its folder "files" holds what is to be packaged.
type workshop struct {
	*testing.T
	folder string
}

func newWorkshop(t *testing.T, programs ...string) workshop {
	for _, program := range programs {
		tooltest.Program(t, program)
	}
	w := workshop{t, t.TempDir()}
	var rates strings.Builder
	for i := range 3000 {
		fmt.Fprintf(&rates, "rate %d is %d\n", i, i*i%977)
	}
	w.write("files/rates.txt", rates.String())
	return w
}

func (w workshop) write(name, content string) {
	path := filepath.Join(w.folder, name)
	must(0, os.MkdirAll(filepath.Dir(path), 0o755))
	must(0, os.WriteFile(path, []byte(content), 0o755))
}

func (w workshop) run(script string, environment ...string) {
	w.Helper()
	shell := exec.Command("bash", "-euc", script)
	shell.Dir, shell.Env = w.folder, append(os.Environ(), append(environment, "PRODUCERS="+must(filepath.Abs("..")))...)
	if output, err := shell.CombinedOutput(); err != nil {
		w.Fatalf("%s: %v: %s", script, err, output)
	}
}

// reading is what the tools made of a file.
type reading struct {
	workshop
	file *tools.File
	// digests are those of the files inside it, and code is the text of those that are scripts.
	digests map[string]bool
	code    string
}

func (w workshop) read(pattern string) reading {
	made := must(filepath.Glob(filepath.Join(w.folder, pattern)))
	if len(made) != 1 {
		w.Fatalf("%d files match %s", len(made), pattern)
	}
	r := reading{workshop: w, file: tooltest.File(w, "", must(os.ReadFile(made[0]))), digests: map[string]bool{}}
	r.file.Identity = filetype.Identify(r.file, r.file.Size)
	must(0, container.Pieces(w.Context(), r.file, nil, func(piece sample.Sample, content *io.SectionReader) error {
		r.digests[piece.SHA256] = true
		if slices.Contains([]string{"shell", "batch", "python", "javascript", "vbscript"}, piece.FileType) {
			r.code += string(must(io.ReadAll(content)))
		}
		return nil
	}))
	return r
}

// holds demands each file of a folder, byte for byte.
func (r reading) holds(folder string) reading {
	r.Helper()
	count := 0
	must(0, filepath.WalkDir(filepath.Join(r.folder, folder), func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return err
		}
		count++
		if data := must(os.ReadFile(path)); len(data) > 0 && !r.digests[fmt.Sprintf("%x", sha256.Sum256(data))] {
			r.Errorf("%s was not found in it", path)
		}
		return nil
	}))
	if count == 0 {
		r.Errorf("%s is empty", folder)
	}
	return r
}

// runs demands that package_info lists the steps, and that the command is read as code.
func (r reading) runs(steps ...string) reading {
	r.Helper()
	var got []string
	for _, p := range tooltest.Run[installer.Packages](r.T, installer.Tools()[0], r.file, "").Packages {
		for _, step := range p.Steps {
			got = append(got, step.Hook+": "+strings.TrimSpace(cmp.Or(step.Command, step.Script, step.File)))
		}
	}
	if !slices.Equal(got, steps) {
		r.Errorf("steps:\n got %q\nwant %q", got, steps)
	}
	if !strings.Contains(r.code, command) {
		r.Errorf("no script holds %q", command)
	}
	return r
}

func (r reading) hasNoGap() {
	r.Helper()
	if out := tooltest.Run[container.Unpacked](r.T, container.Tools()[0], r.file, ""); len(out.Gaps) > 0 {
		r.Errorf("gaps: %q", out.Unseen)
	}
}
