package agent

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"tribunal/shared/agent/prompting"
	"tribunal/shared/answer/objection"
	"tribunal/shared/model"
	"tribunal/shared/text/printable"
)

const (
	maxOverflows = 3
	// maxCallsPerTurn keeps one turn's results inside the model's window.
	maxCallsPerTurn = 24
	// lookupsBeforeMending is how many turns an agent may spend reading before it files its one correction.
	lookupsBeforeMending = 2
	maxFindingsShown     = 40
)

// respond decides code's side of a turn.
func (c *conversation) respond(ctx context.Context, said Said) (Reply, error) {
	switch {
	case said.Failure != "":
		return Reply{End: endOf(said.Failure), Cause: said.Failure}, nil
	case said.Stop == model.StopRefused:
		cause := fmt.Sprintf("the model refused: a content filter or guardrail stopped its answer (%s)", said.StopDetail)
		return Reply{End: Refused, Cause: withRemedy(cause, said.Remedy)}, nil
	case said.Stop == model.StopOverflow && c.OneCall:
		return Reply{End: OutOfRoom, Cause: withRemedy("the prompt does not fit the model's context window", said.Remedy)}, nil
	case said.Stop == model.StopOverflow:
		return c.reopen(ctx, said.Remedy)
	case said.Stop == model.StopUnknown:
		return Reply{End: Failed, Cause: fmt.Sprintf("the model stopped for an unknown reason (%s)", printable.Clip(said.StopDetail, 80))}, nil
	}
	sofar := c.Transcript
	sofar.Turns = append(slices.Clip(sofar.Turns), Turn{Said: said})
	if err := c.Tally(ctx, sofar.Outcome()); err != nil {
		return Reply{}, err
	}
	reply, err := c.act(ctx, said)
	if err != nil || reply.End != "" {
		return reply, err
	}
	switch {
	case !c.OneCall:
		return c.press(ctx, reply)
	case reply.Attempt != nil:
		reply.End = Answered
	default:
		reply.End, reply.Cause = NoAnswer, "the model's one turn held no readable call of "+c.Answer.Name
	}
	return reply, nil
}

func withRemedy(cause, remedy string) string {
	if remedy == "" {
		return cause
	}
	return cause + "; " + remedy
}

func (c *conversation) reopen(ctx context.Context, remedy string) (Reply, error) {
	overflows := c.overflows() + 1
	if overflows > maxOverflows {
		const cause = "the conversation does not fit the model's context window, even when shortened; use a model with a larger one"
		return Reply{End: OutOfRoom, Cause: withRemedy(cause, remedy)}, nil
	}
	prompt, err := c.Open(ctx, c.limits(overflows).prompt)
	return Reply{Reopened: &prompt}, err
}

func (c *conversation) act(ctx context.Context, said Said) (Reply, error) {
	calls := callsIn(said.Blocks)
	switch {
	case said.Stop == model.StopCut:
		return c.warn(c.decline(calls), objection.AnswerCut.About("", "%s", c.notice(noticeCut)), Cut, "the model's answers were cut off at the output cap (max_tokens)"), nil
	case said.Stop == model.StopMalformed:
		return c.warnUnreadable(c.decline(calls), "the service could not parse it"), nil
	case len(calls) == 0 && c.filed() > 0:
		return Reply{End: Answered}, nil
	case len(calls) == 0:
		return c.warn(Reply{}, objection.NoCall.About("", "%s", c.notice(noticeNoCall)), NoAnswer, "the model answered in prose and never called "+c.Answer.Name), nil
	case c.onlyRepeats(calls):
		return c.warn(c.decline(calls), objection.RepeatedCall.About("", "%s", c.notice(noticeRepeated)), Repeating, "the model only repeated the same tool call, in a loop"), nil
	}
	return c.serve(ctx, calls)
}

// warn tells the agent of a lapse. If it was told of that lapse before, the conversation ends.
func (c *conversation) warn(reply Reply, lapse objection.Finding, end End, cause string) Reply {
	reply.Findings = append(reply.Findings, lapse)
	if slices.ContainsFunc(c.Turns, func(turn Turn) bool { return turn.Reply.Warning == lapse.Code }) {
		reply.End, reply.Cause = end, cause
		return reply
	}
	reply.Warning = lapse.Code
	reply.Blocks = append(reply.Blocks, model.Block{Text: lapse.Message})
	return reply
}

func (c *conversation) warnUnreadable(reply Reply, why string) Reply {
	lapse := objection.BadArguments.About(c.Answer.Name, "%s (%s)", c.notice(noticeUnreadable), why)
	return c.warn(reply, lapse, NoAnswer, "the model's answers could not be read: "+why)
}

// decline answers calls without running them, since every call must have its result.
func (c *conversation) decline(calls []model.Call) Reply {
	var reply Reply
	for _, call := range calls {
		reply.add(call, ToolReply{Text: c.notice(noticeNotRun), IsError: true})
	}
	return reply
}

func (r *Reply) add(call model.Call, result ToolReply) {
	r.Blocks = append(r.Blocks, model.Block{Result: &model.Result{CallID: call.ID, Text: result.Text, IsError: result.IsError}})
	if result.Read != "" {
		r.Reads = append(r.Reads, result.Read)
	}
	if result.Finding != nil {
		r.Findings = append(r.Findings, *result.Finding)
	}
	if result.Question != nil {
		r.Questions = append(r.Questions, *result.Question)
	}
}

// onlyRepeats reports whether every call was made before, and its result is still in view.
func (c *conversation) onlyRepeats(calls []model.Call) bool {
	made := map[string]bool{}
	for _, turn := range c.Turns[c.shedBefore():] {
		for _, call := range callsIn(turn.Said.Blocks) {
			made[callKey(call)] = made[callKey(call)] || turn.Said.Stop == model.StopDone
		}
	}
	return !slices.ContainsFunc(calls, func(call model.Call) bool { return call.Name == c.Answer.Name || !made[callKey(call)] })
}

func callKey(call model.Call) string {
	var input any // decoding and encoding again puts the keys in order
	_ = json.Unmarshal(call.Input, &input)
	canonical, _ := json.Marshal(input)
	return call.Name + string(canonical)
}

// serve runs a turn's calls in order, and then checks its answer if it has one.
func (c *conversation) serve(ctx context.Context, calls []model.Call) (Reply, error) {
	var reply Reply
	filing := slices.IndexFunc(calls, func(call model.Call) bool { return call.Name == c.Answer.Name })
	room := c.limits(c.overflows()).window(min(len(calls), maxCallsPerTurn))
	for i, call := range calls {
		if i == filing {
			continue
		}
		result, err := c.call(ctx, call, ToolCall{Turn: len(c.Turns) + 1, Index: i, Input: call.Input, Room: room})
		if err != nil {
			return reply, err
		}
		reply.add(call, result)
	}
	if filing < 0 {
		return reply, nil
	}
	return c.review(ctx, reply, calls[filing])
}

func (c *conversation) call(ctx context.Context, call model.Call, as ToolCall) (ToolReply, error) {
	i := slices.IndexFunc(c.Tools, func(tool Tool) bool { return tool.Name == call.Name })
	switch {
	case call.Name == c.Answer.Name:
		return Reject(objection.BadArguments.About(call.Name, "Only the first %s of a turn counts. Put the whole answer in one call.", call.Name)), nil
	case as.Index >= maxCallsPerTurn:
		return Reject(objection.BadArguments.About(call.Name, "Not run: a turn has at most %d calls. Ask again if you still need it.", maxCallsPerTurn)), nil
	case i < 0:
		var names []string
		for _, tool := range c.Opening.Tools {
			names = append(names, tool.Name)
		}
		return Reject(objection.UnknownTool.About(printable.Clip(call.Name, 64), "You have no such tool. Yours are %s.", strings.Join(names, ", "))), nil
	}
	return c.Tools[i].Run(ctx, as)
}

func (c *conversation) review(ctx context.Context, reply Reply, call model.Call) (Reply, error) {
	// What this turn's other calls return has not been read yet, so it does not count for this answer.
	review, err := c.Check(ctx, call.Input, c.Outcome())
	if errors.Is(err, ErrUnreadable) {
		reply.add(call, ToolReply{Text: c.notice(noticeNotRun), IsError: true})
		return c.warnUnreadable(reply, err.Error()), nil
	}
	if err != nil {
		return reply, err
	}
	reply.Attempt = &Attempt{Turn: len(c.Turns) + 1, Answer: call.Input, Findings: review.Findings}
	reply.Findings = append(reply.Findings, review.Findings...)
	mendable := slices.ContainsFunc(review.Findings, func(f objection.Finding) bool { return f.Code != objection.CheckFailed })
	if !mendable || c.filed() > 0 {
		reply.End = Answered
		return reply, nil
	}
	shown := prompting.FindingsBlock.Block(review.Findings[:min(len(review.Findings), maxFindingsShown)])
	reply.add(call, ToolReply{Text: strings.TrimSpace(c.notice(noticeFindings) + "\n" + shown + "\n" + review.Aid), IsError: true})
	return reply, nil
}

// filed returns the turn of the first answer, or zero.
func (c *conversation) filed() int {
	return 1 + slices.IndexFunc(c.Turns, func(turn Turn) bool { return turn.Reply.Attempt != nil })
}

// press tells an agent to file when the budget or its turns run out, and ends one that was told twice and did not.
func (c *conversation) press(ctx context.Context, reply Reply) (Reply, error) {
	number := len(c.Turns) + 1
	switch filed := c.filed(); {
	case reply.Attempt != nil:
		return reply, nil
	case filed > 0:
		if number-filed > lookupsBeforeMending {
			reply.End = Answered
		}
		return reply, nil
	case c.onLastChance():
		if reply.Warning == "" {
			reply.End, reply.Cause = OverBudget, "it was told to file, because its turns or the run's budget had run out, and did not"
		}
		return reply, nil
	}
	pressure, err := c.Budget(ctx)
	if pressure != Free {
		reply.Told = noticeBudget
	} else if c.MaxTurns > 0 && number >= c.MaxTurns {
		reply.Told = noticeTurnLimit
	}
	if reply.Told != "" {
		reply.Blocks = append(reply.Blocks, model.Block{Text: c.notice(reply.Told)})
	}
	return reply, err
}

// onLastChance reports whether the agent has been told twice to file, and has not.
func (c *conversation) onLastChance() bool {
	times := 0
	if c.Hurried {
		times++
	}
	for _, turn := range c.Turns {
		if turn.Reply.Told != "" {
			times++
		}
	}
	return times > 1 && c.filed() == 0
}

func (c *conversation) notice(name string) string {
	return strings.ReplaceAll(c.Notices(name), "{answer}", c.Answer.Name)
}
