package folder

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"testing/iotest"

	"golang.org/x/sync/errgroup"

	"tribunal/shared/store"
	"tribunal/shared/store/scratch"
	"tribunal/shared/store/storetest"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func open(t testing.TB) *Blobs {
	blobs, err := Open(filepath.Join(t.TempDir(), "my blobs"))
	must(t, err)
	return blobs
}

func wantEntries(t *testing.T, dir string, want int) {
	t.Helper()
	if entries, err := os.ReadDir(dir); err != nil || len(entries) != want {
		t.Errorf("got %v, %v; want %d entries", entries, err, want)
	}
}

func TestConforms(t *testing.T) {
	storetest.Blobs(t, func(t *testing.T) store.Blobs { return open(t) })
}

func TestNoKeyEscapes(t *testing.T) {
	blobs := open(t)
	for _, key := range []string{"", ".", "..", "../x", "a/../../x", "a//b", "a/", "a\x00", "a/.partial-1"} {
		if blobs.Put(t.Context(), key, strings.NewReader("x")) == nil || blobs.Delete(t.Context(), key) == nil {
			t.Errorf("%q was accepted", key)
		}
		if path := blobs.Path(key); !strings.HasPrefix(path, blobs.root) {
			t.Errorf("%q is at %s", key, path)
		}
	}
	wantEntries(t, filepath.Dir(blobs.root), 1)
}

func TestDeleteRemovesEmptyFoldersUnderWriters(t *testing.T) {
	blobs := open(t)
	var group errgroup.Group
	for i := range 200 {
		group.Go(func() error {
			key := fmt.Sprint("a/b/c/", i)
			if err := blobs.Create(t.Context(), key, strings.NewReader("x")); err != nil {
				return err
			}
			return blobs.Delete(t.Context(), key)
		})
	}
	must(t, group.Wait())
	wantEntries(t, blobs.root, 0)
}

func TestPartialFilesAreHiddenThenRemoved(t *testing.T) {
	blobs := open(t)
	live, err := scratch.Claim(blobs.root)
	must(t, err)
	defer live.Release()
	for _, path := range []string{live.Path, blobs.Path(".partial-dead"), blobs.Path(".partial-dead.lock"), blobs.Path(".partial-unclaimed")} {
		must(t, os.WriteFile(path, []byte("a sample"), 0o600))
	}
	if found, err := blobs.List(t.Context(), ""); err != nil || len(found) != 0 {
		t.Errorf("got %v, %v", found, err)
	}
	_, err = Open(blobs.root)
	must(t, err)
	_, err = os.Stat(live.Path)
	must(t, err)
	wantEntries(t, blobs.root, 2)
}

func TestFullDisk(t *testing.T) {
	blobs := open(t)
	err := blobs.Put(t.Context(), "a", struct {
		io.Reader
		io.Seeker
	}{iotest.ErrReader(syscall.ENOSPC), strings.NewReader("")})
	if err == nil || !strings.Contains(err.Error(), "free some space") {
		t.Errorf("got %v", err)
	}
	wantEntries(t, blobs.root, 0)
}

// failsOnce fails in the middle of its first reading.
type failsOnce struct {
	io.ReadSeeker
	reads int
}

func (f *failsOnce) Read(into []byte) (int, error) {
	f.reads++
	if f.reads == 2 {
		return 0, syscall.EINVAL
	}
	return f.ReadSeeker.Read(into[:1])
}

func TestAWriteThatFailsHalfwayNeverStoresAPart(t *testing.T) {
	blobs := open(t)
	failure := blobs.Put(t.Context(), "a/b", &failsOnce{ReadSeeker: strings.NewReader("whole")})
	stored, err := os.ReadFile(blobs.Path("a/b"))
	if failure == nil && string(stored) != "whole" || failure != nil && err == nil {
		t.Errorf("stored %q, with %v", stored, failure)
	}
}

func BenchmarkCreate(b *testing.B) {
	content := strings.Repeat("x", 2000)
	b.Run("folder", func(b *testing.B) {
		blobs := open(b)
		for i := 0; b.Loop(); i++ {
			must(b, blobs.Create(b.Context(), fmt.Sprint("a/", i), strings.NewReader(content)))
		}
	})
	b.Run("baseline=WriteFile", func(b *testing.B) {
		dir := b.TempDir()
		for i := 0; b.Loop(); i++ {
			must(b, os.WriteFile(filepath.Join(dir, fmt.Sprint(i)), []byte(content), 0o600))
		}
	})
}
