package agent

import (
	"context"
	"time"

	"tribunal/shared/model"
)

// turnAllowance is the time that a step must have left to begin a turn: a slow model call, then a tool.
const turnAllowance = 7 * time.Minute

// The notices that the loop sends.
const (
	noticeBudget     = "budget"
	noticeTurnLimit  = "turn_limit"
	noticeFindings   = "findings"
	noticeCut        = "cut"
	noticeNoCall     = "no_call"
	noticeRepeated   = "repeated"
	noticeShed       = "shed"
	noticeNotRun     = "not_run"
	noticeUnreadable = "unreadable"
)

const (
	causeBudget  = "the run's budget was spent"
	causeMinutes = "the run's minutes ran out before the model had answered; allow more (--max-minutes), or use a faster model"
)

// endOf says how a failure ends a conversation. Transcripts and replays know a failure by its words alone.
func endOf(failure string) End {
	if failure == causeBudget || failure == causeMinutes {
		return OverBudget
	}
	return Failed
}

type conversation struct {
	Task
	Transcript
	journal Journal
}

// Run carries a conversation to its end. It returns ErrPaused when the context's deadline is near. After that or
// any other error it can be run again.
func Run(ctx context.Context, journal Journal, task Task) (Outcome, error) {
	if task.Refusal != "" {
		return task.endUnopened(ctx, Refused, task.Refusal)
	}
	c := conversation{Task: task, journal: journal}
	var err error
	c.Opening, _, err = once(ctx, journal.Blobs, journal.openingKey(task.Speaker), func() (Opening, error) { return c.open(ctx) })
	if cause, lasting := lastingFailure(err); lasting {
		return task.endUnopened(ctx, endOf(cause), cause)
	}
	if err == nil {
		err = c.checkFormat()
	}
	for worked := false; err == nil; {
		if worked && journal.Blobs != nil && TimeIsShort(ctx) {
			return Outcome{}, ErrPaused
		}
		var fresh bool
		if fresh, err = c.turn(ctx); err != nil {
			break
		}
		worked = worked || fresh
		if outcome := c.Outcome(); outcome.End != "" {
			return outcome, task.Tally(ctx, outcome)
		}
	}
	return Outcome{}, err
}

func (t Task) endUnopened(ctx context.Context, end End, cause string) (Outcome, error) {
	outcome := Outcome{Speaker: t.Speaker, Model: t.ModelName, End: end, Cause: cause, Hurried: end == OverBudget}
	return outcome, t.Tally(ctx, outcome)
}

// TimeIsShort reports whether a step should return rather than begin more work.
func TimeIsShort(ctx context.Context) bool {
	deadline, limited := ctx.Deadline()
	return limited && time.Until(deadline) < turnAllowance
}

func lastingFailure(err error) (string, bool) {
	if model.FaultOf(err) != model.BadRequest {
		return "", false
	}
	return err.Error(), true
}

func (c *conversation) open(ctx context.Context) (Opening, error) {
	opening := Opening{Version: TranscriptVersion, Speaker: c.Speaker, Model: c.ModelName}
	traits, err := c.Model.Describe(ctx)
	if err != nil {
		return opening, err
	}
	if !traits.Unmetered {
		opening.ContextTokens = orDefaultWindow(traits.ContextTokens)
	}
	for _, tool := range c.Tools {
		opening.Tools = append(opening.Tools, tool.ToolSpec)
	}
	opening.Tools = append(opening.Tools, c.Answer)
	if opening.Prompt, err = c.Open(ctx, opening.limits(0).prompt); err != nil {
		return opening, err
	}
	pressure, err := c.Budget(ctx)
	if opening.Hurried = pressure != Free; opening.Hurried {
		opening.Prompt.Own += "\n\n" + c.notice(noticeBudget)
	}
	if err != nil {
		return opening, err
	}
	return opening, c.Tally(ctx, Transcript{Opening: opening}.Outcome())
}

// turn adds the next turn, from the journal or from the model.
func (c *conversation) turn(ctx context.Context) (fresh bool, err error) {
	number := len(c.Turns) + 1
	said, _, err := once(ctx, c.journal.Blobs, c.journal.turnKey(c.Speaker, number, "said"), func() (Said, error) { return c.ask(ctx, number) })
	if err != nil {
		return false, err
	}
	reply, fresh, err := once(ctx, c.journal.Blobs, c.journal.turnKey(c.Speaker, number, "reply"), func() (Reply, error) { return c.respond(ctx, said) })
	c.Turns = append(c.Turns, Turn{said, reply})
	return fresh, err
}

func (c *conversation) ask(ctx context.Context, number int) (Said, error) {
	if pressure, err := c.Budget(ctx); err != nil || pressure == Stop {
		return Said{Failure: causeBudget}, err
	}
	request := c.request()
	request.Speaker.Turn = number
	response, err := c.Model.Converse(ctx, request)
	if cause, lasting := lastingFailure(err); lasting {
		return Said{Failure: cause}, nil
	}
	return Said{Response: response}, err
}

func callsIn(blocks []model.Block) []model.Call {
	var calls []model.Call
	for _, block := range blocks {
		if block.Call != nil {
			calls = append(calls, *block.Call)
		}
	}
	return calls
}
