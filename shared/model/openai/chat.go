package openai

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"

	"tribunal/shared/model"
	"tribunal/shared/model/internal/remote"
)

type chatRequest struct {
	Model               string        `json:"model"`
	Messages            []chatMessage `json:"messages"`
	Tools               []chatTool    `json:"tools,omitempty"`
	ToolChoice          string        `json:"tool_choice,omitempty"`
	MaxTokens           int           `json:"max_tokens,omitempty"`
	MaxCompletionTokens int           `json:"max_completion_tokens,omitempty"`
}

type chatMessage struct {
	Role             string     `json:"role"`
	Content          content    `json:"content"`
	ReasoningContent string     `json:"reasoning_content,omitempty"`
	Reasoning        content    `json:"reasoning,omitempty"`
	Refusal          string     `json:"refusal,omitempty"`
	Calls            []chatTool `json:"tool_calls,omitempty"`
	CallID           string     `json:"tool_call_id,omitempty"`
}

// chatTool is both the offer of a tool and a call of one.
type chatTool struct {
	ID       string          `json:"id,omitempty"`
	Type     string          `json:"type"`
	Function function        `json:"function"`
	Extra    json.RawMessage `json:"extra_content,omitempty"`
}

type function struct {
	Name        string          `json:"name"`
	Description string          `json:"description,omitempty"`
	Parameters  json.RawMessage `json:"parameters,omitempty"`
	Arguments   arguments       `json:"arguments,omitempty"`
}

// content is text, which some servers give as a list of parts.
type content string

func (c *content) UnmarshalJSON(raw []byte) error {
	var parts []struct{ Text string }
	if json.Unmarshal(raw, &parts) != nil {
		return json.Unmarshal(raw, (*string)(c))
	}
	for _, part := range parts {
		*c += content(part.Text)
	}
	return nil
}

// arguments is JSON inside a string, which some servers give bare.
type arguments string

func (a *arguments) UnmarshalJSON(raw []byte) error {
	if json.Unmarshal(raw, (*string)(a)) != nil {
		*a = arguments(raw)
	}
	return nil
}

func (a arguments) input() json.RawMessage {
	text := cmp.Or(strings.TrimSpace(string(a)), "{}")
	if json.Valid([]byte(text)) {
		return json.RawMessage(text)
	}
	quoted, _ := json.Marshal(text) // A string always encodes.
	return quoted
}

func chatRequestFor(name string, request model.Request, known quirks) chatRequest {
	chat := chatRequest{Model: name, MaxTokens: cmp.Or(request.MaxTokens, remote.DefaultMaxTokens)}
	if known.outputLimit > 0 {
		chat.MaxTokens = min(chat.MaxTokens, known.outputLimit)
	}
	if known.newCap {
		chat.MaxTokens, chat.MaxCompletionTokens = 0, chat.MaxTokens
	}
	if known.isLlama && len(request.Tools) > 0 {
		chat.ToolChoice = "required"
	}
	if known.noReasoning {
		request.Messages = remote.WithoutReasoning(request.Messages)
	}
	if known.noMixing {
		request.Messages = remote.Unmixed(request.Messages)
	}
	for _, spec := range request.Tools {
		chat.Tools = append(chat.Tools, chatTool{Type: "function", Function: function{Name: spec.Name, Description: spec.Description, Parameters: spec.Schema}})
	}
	if request.System != "" {
		chat.Messages = append(chat.Messages, chatMessage{Role: "system", Content: content(request.System)})
	}
	for _, message := range request.Messages {
		chat.Messages = append(chat.Messages, chatMessagesFor(message, known)...)
	}
	return chat
}

// chatMessagesFor gives a message for each result, and then one for the rest.
func chatMessagesFor(message model.Message, known quirks) (messages []chatMessage) {
	rest := chatMessage{Role: message.Role}
	var texts []string
	for _, block := range message.Blocks {
		switch {
		case block.Result != nil:
			messages = append(messages, chatMessage{Role: "tool", CallID: block.Result.CallID, Content: content(block.Result.Text)})
		case block.Call != nil:
			called := function{Name: remote.LegalName(block.Call.Name), Arguments: arguments(remote.Arguments(block.Call.Input))}
			rest.Calls = append(rest.Calls, chatTool{ID: block.Call.ID, Type: "function", Function: called, Extra: block.Call.Extra})
		case block.Reasoning != nil:
			rest.ReasoningContent += block.Reasoning.Text
		case block.Text != "":
			texts = append(texts, block.Text)
		}
	}
	if len(messages) > 0 && len(texts) == 0 {
		return messages
	}
	if known.needsReasoning && message.Role == model.Assistant {
		rest.ReasoningContent = cmp.Or(rest.ReasoningContent, "…") // an old turn's was shed
	}
	rest.Content = content(strings.Join(texts, "\n\n"))
	return append(messages, rest)
}

type chatResponse struct {
	Choices []struct {
		Message chatMessage
		Finish  string `json:"finish_reason"`
	}
	Usage struct {
		Prompt     int64 `json:"prompt_tokens"`
		Completion int64 `json:"completion_tokens"`
		CacheHits  int64 `json:"prompt_cache_hit_tokens"`
		Details    struct {
			Read    int64 `json:"cached_tokens"`
			Written int64 `json:"cache_write_tokens"`
		} `json:"prompt_tokens_details"`
	}
	// Timings is llama.cpp's.
	Timings struct {
		Cached int64 `json:"cache_n"`
	}
}

// parseResponse reads a completion. position, the length of the history, keeps made-up call ids apart.
func parseResponse(body []byte, position int) (response model.Response, ok bool) {
	var chat chatResponse
	if json.Unmarshal(body, &chat) != nil || len(chat.Choices) == 0 {
		return response, false
	}
	message, finish := chat.Choices[0].Message, chat.Choices[0].Finish
	response = model.Response{Stop: stopFor(finish), StopDetail: finish, Usage: chat.usage()}
	if message.Refusal != "" {
		response.Stop, response.StopDetail = model.StopRefused, "refusal"
	}
	if thought := cmp.Or(message.ReasoningContent, string(message.Reasoning)); thought != "" {
		response.Blocks = append(response.Blocks, model.Block{Reasoning: &model.Reasoning{Text: thought}})
	}
	if text := cmp.Or(string(message.Content), message.Refusal); !remote.Blank(text) {
		response.Blocks = append(response.Blocks, model.Block{Text: text})
	}
	taken := map[string]bool{"": true}
	for i, call := range message.Calls {
		if taken[call.ID] {
			// Some chat templates insist on nine letters and digits.
			call.ID = fmt.Sprintf("c%05d%03d", position, i)
		}
		taken[call.ID] = true
		response.Blocks = append(response.Blocks, model.Block{Call: &model.Call{ID: call.ID, Name: call.Function.Name, Input: call.Function.Arguments.input(), Extra: call.Extra}})
	}
	return response, true
}

// usage takes the cached tokens out of the prompt's count, which includes them.
func (r chatResponse) usage() model.Usage {
	read, written := cmp.Or(r.Usage.Details.Read, r.Usage.CacheHits, r.Timings.Cached), r.Usage.Details.Written
	return model.Usage{Input: max(0, r.Usage.Prompt-read-written), CacheRead: read, CacheWrite: written, Output: r.Usage.Completion}
}

func stopFor(finish string) model.Stop {
	switch finish {
	case "stop", "tool_calls", "function_call", "eos", "":
		return model.StopDone
	case "length":
		return model.StopCut
	case "content_filter":
		return model.StopRefused
	case "model_length":
		return model.StopOverflow
	}
	return model.StopUnknown
}
