package harness

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"tribunal/shared/agent/prompting"
	"tribunal/shared/evidence/ledger"
	"tribunal/shared/model"
	"tribunal/shared/tools"
)

// Script is a model whose turns a test writes. A Script that is given no function for a role answers as
// an agent with little to say would. It tells the roles apart by the prompt alone, so it also works
// behind modeltest's Converse server, through Respond.
type Script struct {
	Analyst, Mediator, Rulings, Judge, Reporter, Question, Look func(Turn) model.Response
	Traits                                                      model.Traits

	mu    sync.Mutex
	turns []Turn
}

// Turn is one request, as an agent sees it.
type Turn struct {
	model.Request
	// Answer is the tool to file through. Number counts the conversation's turns from one.
	Answer string
	Number int
	// Prompt is the opening message, and Reply the text of the latest one after that.
	Prompt, Reply string
}

// Is reports whether the prompt is that of the named built-in analyst, such as "static".
func (t Turn) Is(analyst string) bool { return strings.Contains(t.Prompt, "# You are the "+analyst) }

// Revising reports whether the analyst is answering the mediator's lines.
func (t Turn) Revising() bool {
	_, found := prompting.LinesBlock.Read(t.Prompt)
	return found
}

// Entry returns the id of the pack's entry of a tool, on the sample.
func (t Turn) Entry(tool string) string {
	lines, _ := prompting.PackBlock.Read(t.Prompt)
	for _, line := range lines {
		if line.Tool == tool && line.Target == "" {
			return line.Entry
		}
	}
	return "no entry of " + tool
}

// Call is a turn that calls one tool. The input is a value, or JSON as a json.RawMessage.
func (t Turn) Call(tool string, input any) model.Response {
	raw, err := tools.Encode(input)
	if err != nil {
		panic(err)
	}
	id := fmt.Sprintf("call_%d_%s_%.8s", t.Number, tool, ledger.Digest(raw))
	return model.Response{Stop: model.StopDone, Blocks: []model.Block{{Call: &model.Call{ID: id, Name: tool, Input: raw}}}}
}

// File is a turn that files an answer.
func (t Turn) File(answer any) model.Response { return t.Call(t.Answer, answer) }

// Together joins turns into one with parallel calls.
func Together(turns ...model.Response) model.Response {
	joined := model.Response{Stop: model.StopDone}
	for _, turn := range turns {
		joined.Blocks = append(joined.Blocks, turn.Blocks...)
	}
	return joined
}

// Describe implements model.Model.
func (s *Script) Describe(context.Context) (model.Traits, error) { return s.Traits, nil }

// Converse implements model.Model.
func (s *Script) Converse(_ context.Context, request model.Request) (model.Response, error) {
	return s.Respond(request), nil
}

// Respond answers a request.
func (s *Script) Respond(request model.Request) model.Response {
	turn := Turn{Request: request, Answer: request.Tools[len(request.Tools)-1].Name, Number: len(request.Messages)/2 + 1, Prompt: textOf(request.Messages[0])}
	if turn.Number > 1 {
		turn.Reply = textOf(request.Messages[len(request.Messages)-1])
	}
	s.mu.Lock()
	s.turns = append(s.turns, turn)
	s.mu.Unlock()
	written := map[string]func(Turn) model.Response{
		"file_claims": s.Analyst, "file_mediation": s.Mediator, "file_rulings": s.Rulings,
		"file_verdict": s.Judge, "file_section": s.Reporter, "file_answer": s.Question, "file_first_look": s.Look,
	}[turn.Answer]
	if written == nil {
		return Plain(turn)
	}
	return written(turn)
}

// Turns returns the requests so far that were to be answered through a tool, or all of them for "".
func (s *Script) Turns(answer string) []Turn {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(s.turns), func(turn Turn) bool { return answer != "" && turn.Answer != answer })
}

func textOf(message model.Message) string {
	var text strings.Builder
	for _, block := range message.Blocks {
		if text.WriteString(block.Text); block.Result != nil {
			text.WriteString(block.Result.Text)
		}
		text.WriteString("\n")
	}
	return text.String()
}
