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
		if err := t.visit(n, pieceOf("as text", bytes.NewReader(written), spare)); err != nil {
			return err
		}
	}
	if isText(n) {
		return t.readText(n)
	}
	return t.readOther(n)
}
