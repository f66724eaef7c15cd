package container

import (
	"bytes"

	"tribunal/shared/code/launcher"
)

func isBinaryPropertyList(n *node) bool {
	return n.Size <= launcher.MaxPropertyList && string(n.read(0, 7)) == "bplist0"
}

// readBinaryPropertyList hands a launchd job on as text, which the reader of launchers takes.
func (t *tree) readBinaryPropertyList(n *node) error {
	if written, isJob := launcher.JobAsText(n.read(0, n.Size)); isJob {
		return t.visit(n, pieceOf("as text", bytes.NewReader(written), spare))
	}
	return nil
}
