package container

import (
	"bytes"
	"encoding/binary"
	"slices"

	"tribunal/shared/coverage"
	"tribunal/shared/formats/extent"
	"tribunal/shared/formats/layout"
)

// openPacked has the engine open a program that UPX packed, or that is an installer of Inno Setup's.
func (t *tree) openPacked(n *node) error {
	if packed := upxData(n); packed.Size > 0 {
		return t.openUPX(n, packed)
	}
	overlays := n.runsOf(unclaimed)
	at := slices.IndexFunc(overlays, func(run layout.Claim) bool { return isInnoData(n.read(run.Offset, 32)) })
	if at < 0 {
		return nil
	}
	return t.openInno(n, overlays[at].Extent)
}

func isInnoData(head []byte) bool {
	return bytes.HasPrefix(head, []byte("zlb\x1a")) || bytes.HasPrefix(head, []byte("Inno Setup Setup Data"))
}

// upxData returns where the packed program is. In a PE file it follows UPX's header, and in others it ends with that.
func upxData(n *node) extent.Extent {
	const mark, reach, headerLen = "UPX!", 4 << 10, 32
	first := int64(bytes.Index(n.read(0, reach), []byte(mark)))
	if first < 0 {
		return extent.Extent{}
	}
	if n.FileType == "pe" {
		header := n.read(first, headerLen)
		packedLen := uint64(extent.At(header, 20, binary.LittleEndian).U32())
		return extent.Within(uint64(first), packedLen+2*headerLen, n.Size)
	}
	tailAt := max(n.Size-reach, first+headerLen)
	last := int64(bytes.LastIndex(n.read(tailAt, reach), []byte(mark)))
	if last < 0 {
		return extent.Extent{}
	}
	return extent.Within(uint64(first), uint64(tailAt+last+headerLen-first), n.Size)
}

func (t *tree) openUPX(n *node, packed extent.Extent) error {
	found, err := t.askEngine(n, UPX)
	if err != nil {
		t.markUnopened(n, packed, t.engineGap("a program that UPX packed", err))
		return nil
	}
	defer found.Members.Close()
	if len(found.Problems) > 0 {
		n.claim(coverage.Unread, packed)
	} else {
		t.claimPacked(n, packed, found.PackedBytes)
	}
	return t.visitExtracted(n, found, spare)
}

// openInno leaves a gap even when every file comes out, since innoextract does not give the installer's script.
func (t *tree) openInno(n *node, data extent.Extent) error {
	found, err := t.askEngine(n, InnoExtract)
	if err != nil {
		t.markUnopened(n, data, t.engineGap("the Inno Setup format", err))
		return nil
	}
	defer found.Members.Close()
	t.markUnopened(n, data, coverage.Gap{Cause: coverage.Unsupported, Detail: "the script of an Inno Setup installer is not read", Remedy: coverage.Examine})
	return t.visitExtracted(n, found, member)
}
