package watch

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"strings"
	"unicode/utf8"

	"tribunal/shared/drop"
	"tribunal/shared/ledger"
	"tribunal/shared/printable"
	"tribunal/shared/queue"
	"tribunal/shared/run"
	"tribunal/shared/store"
)

const (
	// ResultsFolder stands inside a drop folder, and holds a result for each dropped file.
	ResultsFolder = "tribunal-results"
	rawNameMark   = ":"
	// maxNameBytes leaves room for an ending within the 255 bytes of a file's name.
	maxNameBytes = 240
)

// Object names a file of the drop folder dir, an absolute path, as the queue names one in a bucket.
func Object(dir string, file File) queue.Object {
	object := queue.Object{Bucket: dir, Key: drop.Prefix + file.Name, Size: file.Size, ETag: fmt.Sprintf("%d-%d", file.Size, file.Modified.UnixNano())}
	if !utf8.ValidString(file.Name) {
		// A record holds only UTF-8, so the stored key would name no file.
		object.ETag += rawNameMark + hex.EncodeToString([]byte(file.Name))
	}
	return object
}

func nameOf(object queue.Object) string {
	_, digits, _ := strings.Cut(object.ETag, rawNameMark)
	raw, _ := hex.DecodeString(digits) // Object wrote them
	return cmp.Or(string(raw), strings.TrimPrefix(object.Key, drop.Prefix))
}

// Result is what a local folder has in place of an object's tags.
type Result struct {
	Version int    `json:"version"`
	File    string `json:"file"`
	// Stamp is the file's size and time, which tell it from another of the same name.
	Stamp   string `json:"stamp"`
	RunID   string `json:"run_id"`
	Status  string `json:"status"`
	Verdict string `json:"verdict"`
	Label   string `json:"label"`
	// Bundle is the folder of the sealed bundle, if there is one.
	Bundle string `json:"bundle,omitempty"`
}

// Objects implements queue.Objects on local drop folders. It reaches nothing outside the folder that an object names.
type Objects struct{ Blobs store.OnDisk }

// Open implements queue.Objects. It takes away the result of an earlier file of that name, which would pass for this one's.
func (Objects) Open(_ context.Context, object queue.Object) (body io.ReadCloser, found queue.Object, err error) {
	err = within(object, func(root *os.Root, name string) error {
		if found, err = current(root, name, object); err == nil {
			removeStaleResult(root, name, found.ETag)
			body, err = root.Open(name)
		}
		return err
	})
	if errors.Is(err, fs.ErrPermission) {
		err = queue.Invalid("the server may not read the file; make it readable, and then touch it")
	}
	return body, found, err
}

func removeStaleResult(root *os.Root, name, stamp string) {
	var result Result
	if text, err := root.ReadFile(resultName(name)); err == nil && json.Unmarshal(text, &result) == nil && result.Stamp != stamp {
		_ = root.Remove(resultName(name)) // Tag reports a folder that cannot be written
	}
}

// Tag writes the file's result, also if the file has been taken away meanwhile.
func (o Objects) Tag(_ context.Context, object queue.Object, tags map[string]string) error {
	return within(object, func(root *os.Root, name string) error {
		if _, err := current(root, name, object); errors.Is(err, store.ErrNotFound) {
			return err
		}
		result := Result{Version: 1, File: name, Stamp: object.ETag, RunID: tags[queue.TagRun], Status: tags[queue.TagStatus], Verdict: tags[queue.TagVerdict], Label: tags[queue.TagLabel]}
		if run.Status(result.Status).Sealed() {
			result.Bundle = o.Blobs.Path(run.BundlePrefix(result.RunID))
		}
		text, _ := json.MarshalIndent(result, "", "  ") // plain data cannot fail to encode
		partial := path.Join(ResultsFolder, ".partial-"+rand.Text())
		if err := root.MkdirAll(path.Dir(resultName(name)), 0o755); err != nil {
			return err
		}
		if err := root.WriteFile(partial, append(text, '\n'), 0o644); err != nil {
			return errors.Join(err, root.Remove(partial))
		}
		return root.Rename(partial, resultName(name))
	})
}

// Delete removes the file and its result.
func (Objects) Delete(_ context.Context, object queue.Object) error {
	return within(object, func(root *os.Root, name string) error {
		if _, err := current(root, name, object); errors.Is(err, store.ErrNotFound) {
			return err
		}
		if err := root.Remove(resultName(name)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		return root.Remove(name)
	})
}

func resultName(name string) string {
	dir, base := path.Split(name)
	if len(base) > maxNameBytes {
		base = printable.Clip(base, maxNameBytes-20) + ledger.Digest([]byte(base))[:16]
	}
	return path.Join(ResultsFolder, dir, base+".json")
}

func within(object queue.Object, do func(root *os.Root, name string) error) error {
	root, err := os.OpenRoot(object.Bucket)
	if err == nil {
		defer root.Close()
		err = do(root, nameOf(object))
	}
	if errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("%s: %w", object.Key, store.ErrNotFound)
	}
	return err
}

// current describes the file that has the name now. The error is store.ErrNotFound if another has taken the object's place.
func current(root *os.Root, name string, object queue.Object) (queue.Object, error) {
	info, err := root.Lstat(name)
	if err != nil {
		return object, err
	}
	found := Object(object.Bucket, File{name, info.Size(), info.ModTime()})
	if !info.Mode().IsRegular() || object.ETag != "" && object.ETag != found.ETag {
		return object, fmt.Errorf("%s was replaced: %w", name, store.ErrNotFound)
	}
	return found, nil
}
