package pdf

import (
	"fmt"
	"image"
	"slices"
	"strings"
	"testing"

	"tribunal/shared/coverage"
	"tribunal/shared/formats/drawing"
	"tribunal/shared/formats/layout"
	"tribunal/shared/formats/picture"
	"tribunal/shared/formats/qr"
	"tribunal/shared/formats/qr/qrtest"
)

func codesIn(file string) (found qr.Found) {
	budget := picture.Budget(1 << 20)
	sink := drawing.Sink{Budget: &budget, Visit: func(grey *image.Gray) { found.Add(qr.Search(grey)) }, Skip: func(error) {}}
	_, _, _ = Walk([]byte(file), nil, &sink, func(layout.Part) error { return nil })
	return found
}

const codeAddress = "https://a.test/page"

func codePages() []string {
	const page = "%PDF-1.7\n1 0 obj<</Type/Catalog/Pages<</Contents 2 0 R/Resources<</XObject<</M 3 0 R>>>>>>>>endobj\n2 0 obj<<>>stream\n"
	modules := qrtest.Written(codeAddress, "", func(x, y int, isDark bool) string {
		return map[bool]string{true: fmt.Sprintf("q 1 0 0 1 %d %d cm /M Do Q\n", x, y)}[isDark]
	})
	grey := qrtest.Picture(codeAddress, 2)
	samples := fmt.Sprintf("/Subtype/Image/Width %d/Height %[1]d/ColorSpace/DeviceGray/BitsPerComponent 8/Filter/AHx>>stream\n%x", grey.Stride, grey.Pix)
	return []string{
		page + modules + "endstream endobj\n3 0 obj<</Subtype/Form>>stream\n0 0 1 1 re f\nendstream endobj",
		page + "/M Do\nendstream endobj\n3 0 obj<<" + samples + "\nendstream endobj",
	}
}

func TestCodesOfFormsAndOfSamples(t *testing.T) {
	for i, file := range codePages() {
		if got := codesIn(file); !slices.Equal(got.Texts, []string{codeAddress}) {
			t.Errorf("page %d: %+v", i, got)
		}
	}
}

func FuzzPictures(f *testing.F) {
	for _, file := range codePages() {
		f.Add(file)
	}
	f.Fuzz(func(_ *testing.T, file string) { codesIn(file) })
}

func TestALockedAttachmentLeavesTheRestRead(t *testing.T) {
	const attachment = "3 0 obj<</Type/EmbeddedFile>>stream\n0123456789abcdef0123456789abcdef\nendstream endobj\n"
	const file = "%PDF-1.7\n1 0 obj<</S/URI/URI(https://a.test/)>>endobj\n" + attachment +
		"trailer<</Encrypt<</V 4/R 4/StmF/Identity/StrF/Identity/EFF/C/CF<</C<</CFM/AESV2>>>>>>>>"
	got := Parse([]byte(file), nil)
	if len(got.Actions) != 1 || got.Locked || len(got.Unread) != 1 || got.Unread[0].Cause != coverage.Locked {
		t.Errorf("%+v", got)
	}
	if got := Parse([]byte(strings.Replace(file, attachment, "", 1)), nil); got.Unread != nil {
		t.Errorf("with no attachment: %q", got.Unread)
	}
}
