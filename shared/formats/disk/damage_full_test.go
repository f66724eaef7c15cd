//go:build full

package disk

import (
	"bytes"
	"math/rand/v2"
	"os"
	"testing"

	"tribunal/shared/coverage"
	"tribunal/specimens/disks"
)

// Real images are too large for the fuzzer, so their records are damaged here.
func TestDamagedImagesEndWithoutAPanic(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, format := range []string{"vhd/gpt/ntfs-compressed", "vhdx/extended/fat12", "exfat"} {
		image, err := os.ReadFile(disks.Make(t, format, map[string]string{"a/b.txt": note.Content + note.Content, "c.txt": "more"}))
		if err != nil {
			t.Fatal(err)
		}
		_, whole, err := contents(bytes.NewReader(image), len(image))
		if err != nil || len(whole.Gaps) > 0 {
			t.Fatal(format, err, whole.Gaps)
		}
		var places []int64
		for _, claim := range whole.Claims {
			for at := claim.Offset; claim.Kind == coverage.Structure && at < claim.End()-8; at++ {
				// Records are mostly zeros, unlike the tables of characters and the log.
				if image[at] != 0 && bytes.Count(image[at:at+8], []byte{0}) >= 2 {
					places = append(places, at)
				}
			}
		}
		for range 600 {
			at := places[random.IntN(len(places))] + random.Int64N(8)
			was := image[at]
			image[at] = []byte{0, 0x7f, 0x80, 0xff, byte(random.Uint32())}[random.IntN(5)]
			_, claims, _ := contents(bytes.NewReader(image), len(image))
			if claims.End() > int64(len(image)) {
				t.Fatalf("%s, with %#x at %#x: a claim ends past the image", format, image[at], at)
			}
			image[at] = was
		}
	}
}
