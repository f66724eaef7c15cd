package container

import (
	"io"
	"slices"
	"testing"

	"tribunal/shared/formats/dotnet/dotnettest"
	"tribunal/shared/sample"
	"tribunal/shared/tools/tooltest"
)

func TestWhatAnAssemblyHoldsOrDecodesIsAPiece(t *testing.T) {
	for fileType, data := range map[string][]byte{
		"pe":           dotnettest.Program(ordinaryWords, dotnettest.MainIL, dotnettest.DecodeIL),
		sample.Unknown: dotnettest.ResourceSet("minutes", []byte(ordinaryWords)),
	} {
		var pieces []string
		err := Pieces(t.Context(), tooltest.File(t, fileType, data), nil, func(_ sample.Sample, content *io.SectionReader) error {
			pieces = append(pieces, string(must(io.ReadAll(content))))
			return nil
		})
		if err != nil || !slices.Contains(pieces, ordinaryWords) {
			t.Errorf("%s: %q, %v", fileType, pieces, err)
		}
	}
}
