//go:build full

package document_test

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"tribunal/shared/tools/document"
	"tribunal/shared/tools/tooltest"
)

func output(t *testing.T, program string, args ...string) string {
	t.Helper()
	printed, err := exec.Command(tooltest.Program(t, program), args...).Output()
	if err != nil {
		t.Fatalf("%s %v: %v\n%s", program, args, err, printed)
	}
	return string(printed)
}

func saved(t *testing.T, name string) string {
	path := filepath.Join(t.TempDir(), name)
	must(0, os.WriteFile(path, specimen(name), 0o600))
	return path
}

func TestEveryPDFEncryptionOfQpdf(t *testing.T) {
	plain := saved(t, "attachment.pdf")
	for _, scheme := range []string{"40", "128 --use-aes=n", "128 --use-aes=y", "128 --force-V4 --cleartext-metadata", "256", "256 --force-R5"} {
		for _, password := range []string{"", "given"} {
			args := slices.Concat([]string{"--allow-weak-crypto", "--object-streams=generate", "--encrypt", password, "owner"}, strings.Fields(scheme), []string{"--", plain, "-"})
			encrypted := []byte(output(t, "qpdf", args...))
			if locked := tooltest.Run[document.PDF](t, toolNamed("pdf_info"), fileOf(t, encrypted), "").Unseen != nil; locked != (password != "") {
				t.Errorf("%s, %q: locked is %v", scheme, password, locked)
			}
			// An open file keeps what was read of it, so its passwords are set before the first reading.
			file := fileOf(t, encrypted)
			file.Passwords = []string{"wrong", "given"}
			if got := traitIDs(readTree(t, file)...); !slices.Contains(got, "pdf.opens_attachment") || !slices.Contains(got, "script.hidden_command") {
				t.Errorf("%s, %q: traits %v", scheme, password, got)
			}
		}
	}
}

func TestAnEncryptedOfficeDocumentIsOpened(t *testing.T) {
	for _, password := range []string{"infected", "VelvetSweatshop", "unknown"} {
		locked := filepath.Join(t.TempDir(), "locked")
		// The encrypter mangles a package that is smaller than 4 KiB.
		large := saved(t, "template.docx")
		filler := filepath.Join(t.TempDir(), "filler")
		must(0, os.WriteFile(filler, bytes.Repeat([]byte{1}, 10_000), 0o600))
		output(t, "zip", "-0j", large, filler)
		output(t, "msoffcrypto-tool", "-e", "-p", password, large, locked)
		got := traitIDs(readTree(t, fileOf(t, must(os.ReadFile(locked))))...)
		if opened := slices.Contains(got, "office.remote_template"); opened == slices.Contains(got, "container.locked") || opened == (password == "unknown") {
			t.Errorf("%s: traits %v", password, got)
		}
	}
}

func TestOtherReadersAgreeOnTheSpecimens(t *testing.T) {
	for _, name := range []string{"macro.docm", "rates.xls"} {
		theirs := strings.ReplaceAll(output(t, "olevba", "--code", "--no-xlm", saved(t, name)), "\r", "")
		if ours := tooltest.Run[document.Office](t, toolNamed("office_info"), fileOf(t, specimen(name)), "").Macros; len(ours) != 1 || !strings.Contains(theirs, ours[0].Source) {
			t.Errorf("%s: we read %q, and olevba %q", name, ours, theirs)
		}
	}
	if listing := output(t, "rtfobj", saved(t, "package.rtf")); !strings.Contains(listing, "order.exe") {
		t.Errorf("rtfobj: %s", listing)
	}
	if listing := output(t, "7z", "l", saved(t, "shipping.iso")); !strings.Contains(listing, "DATA.BAT") {
		t.Errorf("7z: %s", listing)
	}
}
