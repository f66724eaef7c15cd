package container

import (
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"tribunal/shared/formats/archive"
	"tribunal/shared/formats/text"
)

const maxGaps = 12

// gap is content that went unseen: the first file with a reason, and the number of others that share it.
type gap struct {
	path           []string
	reason, remedy string
	others         int
}

// unreadError is a document reader's reason for leaving a part out, which is as often a limit as damage.
type unreadError string

func (e unreadError) Error() string { return string(e) }

// unseen records why a file could not be read in full, and returns the reason.
func (t *tree) unseen(path []string, err error) string {
	reason, remedy := text.Clip(err.Error(), 200), "obtain an intact copy, or open it with another program and submit what it holds"
	at := &node{}
	at.Path = path
	switch {
	case errors.Is(err, archive.ErrLocked):
		reason, remedy = "it is locked, and no password that was tried opens it", "give the password with --password"
		t.trait("container.locked", at, path[max(len(path)-1, 0):]...)
	case errors.Is(err, archive.ErrOverlap):
		t.trait("container.overlapping_members", at, path[len(path)-1])
		remedy = "treat it as a zip bomb, and do not extract it"
	case errors.Is(err, archive.ErrLimit), errors.Is(err, archive.ErrUnsupported):
		if remedy = "extract it in a safe place, and submit the files that matter"; errors.Is(err, errExpansion) {
			t.trait("container.expands_past_limit", at, path[len(path)-1])
		}
	case errors.As(err, new(unreadError)):
		remedy = "open it with another program, and submit what it holds"
	case errors.Is(err, io.ErrUnexpectedEOF), errors.Is(err, io.EOF):
		reason = "it is cut off"
	}
	for i := range t.gaps {
		if t.gaps[i].reason == reason || i == maxGaps {
			t.gaps[i].others++
			return reason
		}
	}
	if len(t.gaps) == maxGaps {
		t.gaps = append(t.gaps, gap{path: path, reason: "it could not be read in full", remedy: "see each entry's problem"})
	} else {
		t.gaps = append(t.gaps, gap{path: path, reason: reason, remedy: remedy})
	}
	return reason
}

func describeGaps(gaps []gap) []string {
	var lines []string
	for _, g := range gaps {
		subject := text.Clip(describePath(g.path), 300)
		if g.others > 0 {
			subject += fmt.Sprintf(" and %d more", g.others)
		}
		lines = append(lines, fmt.Sprintf("%s: %s; %s", subject, g.reason, g.remedy))
	}
	return lines
}

// describePath quotes each name, so that a line break or a change of direction in one shows as an escape.
func describePath(path []string) string {
	if len(path) == 0 {
		return "the submitted file"
	}
	quoted := make([]string, len(path))
	for i, name := range path {
		quoted[i] = strconv.Quote(name)
	}
	return strings.Join(quoted, " > ")
}
