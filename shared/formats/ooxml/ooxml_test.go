package ooxml

import (
	"archive/zip"
	"bytes"
	"errors"
	"io"
	"slices"
	"strings"
	"testing"
)

func TestBlankSpaceDoesNotHideAPart(t *testing.T) {
	var data bytes.Buffer
	w := zip.NewWriter(&data)
	part, _ := w.Create("word/document.xml")
	_, err := io.WriteString(part, strings.Repeat(" ", 2*headLen)+`<document><fldSimple instr="DDE a b"/></document>`)
	if err := errors.Join(err, w.Close()); err != nil {
		t.Fatal(err)
	}
	if got := Read(bytes.NewReader(data.Bytes()), int64(data.Len()), nil); !slices.Equal(got.Fields, []string{"DDE a b"}) {
		t.Errorf("%+v", got)
	}
}
