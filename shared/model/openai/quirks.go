package openai

import (
	"regexp"
	"strconv"

	"tribunal/shared/model/internal/remote"
)

// quirks are the ways in which a server departs from the protocol that most of them speak.
type quirks struct {
	// newCap wants max_completion_tokens in place of max_tokens.
	newCap      bool
	outputLimit int
	// noReasoning refuses reasoning in a history, and needsReasoning refuses a call without it.
	noReasoning, needsReasoning bool
	// noMixing refuses a user's message right after a tool's.
	noMixing bool
	// isLlama is true for llama.cpp, which can keep a small model from ending its turn with no call. Other servers may refuse to.
	isLlama bool
}

// heed takes the lesson of a complaint, if it holds one.
func (q *quirks) heed(complaint string) {
	says := func(phrases ...string) bool { return remote.Mentions(complaint, phrases...) }
	switch limit := regexp.MustCompile(`at most (\d{1,9}) completion tokens`).FindStringSubmatch(complaint); {
	case limit != nil:
		q.outputLimit, _ = strconv.Atoi(limit[1])
	case says("max_completion_tokens") && says("unrecognized", "unknown", "not permitted"):
		q.newCap = false
	case says("max_completion_tokens") && says("max_tokens") && says("unsupported", "not supported", "instead"):
		q.newCap = true
	case says("reasoning_content") && says("missing", "passed back"):
		q.needsReasoning = true
	case says("reasoning_content"):
		q.noReasoning = true
	case says("after role 'tool'", "roles must alternate"):
		q.noMixing = true
	}
}
