package bedrock

import (
	"regexp"
	"strconv"

	"tribunal/shared/model/internal/remote"
)

// quirks are the parts of a valid Converse request that a model refuses.
type quirks struct {
	noCache, noStatus, noReasoning bool
	// noMixing refuses text in a turn that has a call or a result.
	noMixing    bool
	outputLimit int
}

// expect starts from what is known of a family. An id that hides its family, such as an application
// profile's ARN, is tried with everything.
func (q *quirks) expect(id string) {
	q.noCache = remote.Mentions(id, "meta.", "mistral.", "cohere.", "ai21.", "deepseek.", "qwen.", "openai.", "writer.", "google.", "amazon.titan",
		"claude-3-haiku", "claude-3-sonnet", "claude-3-opus", "claude-3-5-sonnet-20240620")
	q.noStatus = q.noCache
}

// heed takes the lesson of a complaint, if it holds one.
func (q *quirks) heed(complaint string) {
	switch limit := regexp.MustCompile(`exceeds the model limit of (\d{1,9})`).FindStringSubmatch(complaint); {
	case limit != nil:
		q.outputLimit, _ = strconv.Atoi(limit[1])
	case remote.Mentions(complaint, "cachepoint", "cache point", "cache_control", "caching"):
		q.noCache = true
	case remote.Mentions(complaint, "status field"):
		q.noStatus = true
	case remote.Mentions(complaint, "cannot be provided in the same turn"):
		q.noMixing = true
	case remote.Mentions(complaint, "reasoningcontent", "reasoning content"):
		q.noReasoning = true
	}
}
