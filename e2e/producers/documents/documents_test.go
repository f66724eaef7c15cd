//go:build full

// Package documents_test reads documents and QR codes that real producers wrote, and looks for what was planted in each.
package documents_test

import (
	"bytes"
	"io"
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
	"tribunal/shared/tools/document"
	"tribunal/shared/tools/tooltest"
)

// reading is what unpack and the documents' own tools made of a file and of the texts in it.
type reading struct {
	traits, gaps []string
	addresses    []string
}

func (r *reading) add(facts tools.Facts) {
	for _, trait := range facts.Traits {
		r.traits = append(r.traits, trait.ID)
	}
	for _, gap := range facts.Gaps {
		r.gaps = append(r.gaps, string(gap.Cause)+": "+gap.Detail)
	}
	for _, sighting := range facts.Indicators {
		r.addresses = append(r.addresses, sighting.Value)
	}
}

func (r *reading) runTools(t *testing.T, id sample.Identity, data []byte) *tools.File {
	file := tooltest.File(t, id.FileType, data)
	file.Identity = id
	for _, tool := range document.Tools() {
		if tool.ReadsFile(id) {
			r.add(tooltest.Run[tools.Facts](t, tool, file, ""))
		}
	}
	return file
}

func read(t *testing.T, path string) (r reading) {
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	file := r.runTools(t, filetype.Identify(bytes.NewReader(data), int64(len(data))), data)
	r.add(tooltest.Run[tools.Facts](t, container.Tools()[0], file, ""))
	err = container.Pieces(t.Context(), file, nil, func(piece sample.Sample, content *io.SectionReader) error {
		if piece.Subtype != document.ProseSubtype && piece.Subtype != document.CodeSubtype {
			return nil
		}
		words, err := io.ReadAll(content)
		r.runTools(t, piece.Identity, words)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func produce(t *testing.T, script string, arguments ...string) []string {
	python := os.Getenv("TRIBUNAL_DOCUMENTS_PYTHON")
	if python == "" {
		tooltest.Missing(t, "TRIBUNAL_DOCUMENTS_PYTHON")
	}
	script, _ = filepath.Abs(script)
	command := exec.CommandContext(t.Context(), python, append([]string{"-P", script}, arguments...)...)
	command.Dir = t.TempDir()
	if output, err := command.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	paths, _ := filepath.Glob(filepath.Join(command.Dir, "*"))
	if len(paths) == 0 {
		t.Fatal("nothing was written")
	}
	return paths
}

// check wants each file's marker and no gap. Each of the telling traits must be in the files listed for it, and in no others.
func check(t *testing.T, paths []string, telling map[string]string) {
	for _, path := range paths {
		name := filepath.Base(path)
		t.Run(name, func(t *testing.T) {
			got := read(t, path)
			marker := "https://marker.test/" + strings.TrimSuffix(name, filepath.Ext(name)) + "/end"
			isLocked := name == "locked.xls"
			if slices.Contains(got.addresses, marker) == isLocked || len(got.gaps) > 0 != isLocked {
				t.Errorf("addresses %q, gaps %q, traits %q", got.addresses, got.gaps, got.traits)
			}
			for trait, names := range telling {
				if want := slices.Contains(strings.Fields(names), name); slices.Contains(got.traits, trait) != want {
					t.Errorf("%s should be %v among %q", trait, want, got.traits)
				}
			}
		})
	}
}

func TestQRCodes(t *testing.T) {
	tooltest.Program(t, "qrencode")
	check(t, produce(t, "pictures.py"), map[string]string{
		"picture.qr_code_in_lure": "lure.eml word-lure.docx", "picture.not_searched": "", "picture.unreadable_qr_code": "",
	})
}

func TestDocuments(t *testing.T) {
	tooltest.Program(t, "gsf")
	check(t, produce(t, "documents.py", os.Getenv("TRIBUNAL_VBA_PROJECTS")), map[string]string{
		"document.run_box_command":        "run-box.docx page.pdf",
		"office.macro":                    "compiled.xlsm compiled-64.xlsm stomped.xlsm basic.odt flat.fodt",
		"office.macro_runs_automatically": "basic.odt flat.fodt",
		"office.macro_source_replaced":    "stomped.xlsm",
		"link.to_program":                 "cell-link.xls program.docx",
		"container.locked":                "locked.xls",
		"office.encrypted":                "word-rc4.doc word-cryptoapi.doc slides-cryptoapi.ppt default-password.xls cryptoapi-40.xls cryptoapi-128.xls xor.xls locked.xls",
	})
}
