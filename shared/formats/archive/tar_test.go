package archive_test

import (
	"archive/tar"
	"bytes"
	"errors"
	"slices"
	"testing"

	"tribunal/shared/formats/archive"
)

func TestJoinedTarsAreReadAsOne(t *testing.T) {
	want := []string{"first", "second"}
	var data bytes.Buffer
	for _, name := range want {
		w := tar.NewWriter(&data)
		if err := errors.Join(w.WriteHeader(&tar.Header{Name: name}), w.Close()); err != nil {
			t.Fatal(err)
		}
		data.Write(make([]byte, 4096))
	}
	data.Write(bytes.Repeat([]byte("no header"), 100))
	var got []string
	err := archive.Walk("tar", bytes.NewReader(data.Bytes()), int64(data.Len()), nil, func(entry archive.Entry) error {
		got = append(got, entry.Name)
		return nil
	})
	if err != nil || !slices.Equal(got, want) {
		t.Errorf("%v and %v", got, err)
	}
}
