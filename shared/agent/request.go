package agent

import (
	"slices"
	"strings"

	"tribunal/shared/model"
)

// Context is a budget. These bound a conversation on a model with a large window; a small one scales them down.
const (
	defaultContextTokens = 128_000
	maxOutputTokens      = 8192
	// maxInputTokens is where old tool output is shed, however large the window: every turn pays for it again.
	maxInputTokens = 36_000
	maxPromptBytes = 64 << 10
	maxWindowBytes = 6 << 10
	minWindowBytes = 400
	// bytesPerToken is low, since JSON full of names and addresses makes short tokens.
	bytesPerToken = 3
)

// limits are sizes in bytes, but for output. All are zero for a model that is shown everything.
type limits struct{ input, prompt, outputTokens int }

func orDefaultWindow(tokens int) int {
	if tokens <= 0 {
		return defaultContextTokens
	}
	return tokens
}

// limits halve with each overflow.
func (o Opening) limits(overflows int) limits {
	if o.ContextTokens == 0 {
		return limits{outputTokens: maxOutputTokens}
	}
	output := min(maxOutputTokens, o.ContextTokens/4)
	input := min(maxInputTokens, o.ContextTokens-output) * bytesPerToken >> overflows
	for _, tool := range o.Tools {
		input -= len(tool.Name) + len(tool.Description) + len(tool.Schema)
	}
	input = max(input, 2*minWindowBytes)
	return limits{input: input, prompt: min(maxPromptBytes>>overflows, input*2/3), outputTokens: output}
}

// window is the room for each result of a turn with the given number of calls.
func (l limits) window(calls int) int {
	if l.input == 0 {
		return 0
	}
	return max(minWindowBytes, min(maxWindowBytes, (l.input-l.prompt)*2/3/calls))
}

func (c *conversation) overflows() int {
	count := 0
	for _, turn := range c.Turns {
		if turn.Reply.Reopened != nil {
			count++
		}
	}
	return count
}

func (c *conversation) prompt() Prompt {
	for _, turn := range slices.Backward(c.Turns) {
		if turn.Reply.Reopened != nil {
			return *turn.Reply.Reopened
		}
	}
	return c.Prompt
}

// shedBefore returns how many turns have lost their tool output. Whenever the conversation outgrows its
// limit, all but the latest turn are shed at once, so the cached prefix breaks rarely and not on each turn.
func (c *conversation) shedBefore() int {
	limit, prompt := c.limits(c.overflows()).input, c.prompt()
	kept := len(prompt.System) + len(prompt.Shared) + len(prompt.Own)
	shed, results := 0, 0
	for i, turn := range c.Turns {
		if turn.Reply.Reopened != nil {
			continue
		}
		latest := sizeOf(turn.Reply.Blocks)
		kept, results = kept+sizeOf(turn.Said.Blocks), results+latest
		if limit > 0 && kept+results > limit {
			shed, results = i, latest
		}
	}
	return shed
}

func sizeOf(blocks []model.Block) int {
	size := 0
	for _, block := range blocks {
		size += len(block.Text)
		if block.Call != nil {
			size += len(block.Call.Input)
		}
		if block.Result != nil {
			size += len(block.Result.Text)
		}
		if block.Reasoning != nil {
			size += len(block.Reasoning.Text)
		}
	}
	return size
}

// request lays the conversation out with four cache points: after the shared prefix, after the agent's
// own part, and after the last two replies, since a hit is sought only a few blocks back.
func (c *conversation) request() model.Request {
	prompt, shed := c.prompt(), c.shedBefore()
	messages := []model.Message{{Role: model.User, Blocks: []model.Block{
		{Text: prompt.Shared, CacheAfter: true},
		{Text: prompt.Own, CacheAfter: !c.OneTurn},
	}}}
	if prompt.Shared == "" {
		messages[0].Blocks = messages[0].Blocks[1:] // a service refuses a blank block
	}
	for i, turn := range c.Turns {
		if turn.Reply.Reopened != nil {
			continue
		}
		replied := slices.Clone(turn.Reply.Blocks)
		if i < shed && turn.Reply.Attempt == nil {
			c.shed(replied)
		}
		replied[len(replied)-1].CacheAfter = i >= len(c.Turns)-2 && !c.OneTurn
		messages = append(messages, model.Message{Role: model.Assistant, Blocks: spoken(turn.Said.Blocks, i < shed)}, model.Message{Role: model.User, Blocks: replied})
	}
	offered := c.Opening.Tools
	// Not every model takes a forced choice of tool, and every one takes a list of one.
	if c.onLastChance() {
		offered = offered[len(offered)-1:]
	}
	return model.Request{
		Speaker: c.Speaker, Tools: offered, System: prompt.System, Messages: messages,
		MaxTokens: c.limits(0).outputTokens, Effort: c.Effort,
		WasCut: slices.ContainsFunc(c.Turns, func(turn Turn) bool { return turn.Said.Stop == model.StopCut }),
	}
}

// shed keeps only the heading of each result that shows an entry, which stays readable by its id.
func (c *conversation) shed(blocks []model.Block) {
	for i, block := range blocks {
		if block.Result != nil && strings.HasPrefix(block.Result.Text, "ev_") && len(block.Result.Text) > minWindowBytes {
			heading := block.Result.Text[:strings.IndexAny(block.Result.Text+"\n", ":\n")]
			blocks[i].Result = &model.Result{CallID: block.Result.CallID, Text: heading + ": " + c.notice(noticeShed)}
		}
	}
}

// spoken returns a model's turn as it may be sent back: with no blank text, and never empty. A shed turn
// loses its reasoning too, whose signature is bound to what came before it.
func spoken(blocks []model.Block, shed bool) []model.Block {
	kept := slices.DeleteFunc(slices.Clone(blocks), func(b model.Block) bool {
		return b.Call == nil && (b.Reasoning == nil || shed) && strings.TrimSpace(b.Text) == ""
	})
	if !slices.ContainsFunc(kept, func(b model.Block) bool { return b.Reasoning == nil }) {
		kept = append(kept, model.Block{Text: "…"})
	}
	return kept
}
