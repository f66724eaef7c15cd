package roles

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"tribunal/shared/agent"
	"tribunal/shared/agent/prompting"
	"tribunal/shared/answer/objection"
	"tribunal/shared/evidence/ledger"
	"tribunal/shared/model"
	"tribunal/shared/pipeline/workspace"
	"tribunal/shared/sample"
	"tribunal/shared/text/distinct"
	"tribunal/shared/tools"
)

const (
	readEntry    = "read_entry"
	targetArg    = "target"
	maxArgsBytes = 32 << 10
)

// evidenceTools returns read_entry, and those of the agent's tools that can read any file of this run.
func (s *session) evidenceTools() []agent.Tool {
	var offered []agent.Tool
	own := s.Team.Agents[s.speaker.Agent].Tools
	if s.Team.Pack != nil || len(own) > 0 {
		offered = append(offered, agent.Tool{
			ToolSpec: model.ToolSpec{Name: readEntry, Description: "Show a ledger entry's output, or search it.", Schema: tools.SchemaOf[prompting.View]()},
			Run:      s.readEntry,
		})
	}
	for _, name := range own {
		if tool, known := s.Tools.Get(name); known && len(s.targetsOf(tool)) > 0 && s.isSetUp(tool) {
			offered = append(offered, agent.Tool{
				ToolSpec: model.ToolSpec{Name: name, Description: tool.Description, Schema: s.schemaOf(tool)},
				Run: func(ctx context.Context, call agent.ToolCall) (agent.ToolReply, error) {
					return s.callTool(ctx, tool, call)
				},
			})
		}
	}
	return offered
}

// isSetUp goes by the tool's own word, and by what the pack found.
func (s *session) isSetUp(tool tools.Tool) bool {
	return tool.IsSetUp(s.Home) && !slices.ContainsFunc(s.Ledger.Entries(), func(entry ledger.Entry) bool {
		return entry.Tool == tool.Name && entry.Agent == ledger.Pipeline && entry.Status == tools.StatusUnavailable
	})
}

// targetsOf lists the files that a tool can read, the sample first.
func (s *session) targetsOf(tool tools.Tool) []sample.Sample {
	return slices.DeleteFunc(append([]sample.Sample{s.Run.Sample}, s.children...), func(file sample.Sample) bool { return s.Obstacle(tool.Spec, file) != nil })
}

// schemaOf adds the choice of a file to a tool's arguments, when there is a choice.
func (s *session) schemaOf(tool tools.Tool) json.RawMessage {
	schema := tool.Schema()
	var object, properties map[string]json.RawMessage
	if len(s.targetsOf(tool)) < 2 || hasOwnTarget(tool) || json.Unmarshal(schema, &object) != nil {
		return schema
	}
	if json.Unmarshal(object["properties"], &properties) != nil || properties == nil {
		properties = map[string]json.RawMessage{}
	}
	properties[targetArg] = json.RawMessage(`{"type":"string","description":"Start of the sha256 of a file inside the sample"}`)
	object["properties"], _ = json.Marshal(properties) // both were just parsed
	schema, _ = json.Marshal(object)
	return schema
}

// hasOwnTarget reports whether the name of the argument is taken, as it may be in a tool server's tool.
func hasOwnTarget(tool tools.Tool) bool {
	var schema struct{ Properties map[string]json.RawMessage }
	return json.Unmarshal(tool.Schema(), &schema) == nil && schema.Properties[targetArg] != nil
}

func badCall(tool, format string, args ...any) agent.ToolReply {
	return agent.Reject(objection.BadArguments.About(tool, format, args...))
}

func (s *session) callTool(ctx context.Context, tool tools.Tool, call agent.ToolCall) (agent.ToolReply, error) {
	var args map[string]json.RawMessage
	if len(call.Input) > maxArgsBytes || json.Unmarshal(call.Input, &args) != nil {
		return badCall(tool.Name, "The arguments must be a JSON object of at most %d KiB.", maxArgsBytes>>10), nil
	}
	var prefix string // without one, the first file that the tool can read is meant
	if given, named := args[targetArg]; named && !hasOwnTarget(tool) {
		if json.Unmarshal(given, &prefix) != nil {
			prefix = string(given) // a digest that starts with digits may come as a number
		}
		delete(args, targetArg)
	}
	targets := s.targetsOf(tool)
	i := slices.IndexFunc(targets, func(file sample.Sample) bool { return strings.HasPrefix(file.SHA256, strings.ToLower(prefix)) })
	if i < 0 {
		return badCall(tool.Name, "No file that this tool can read has such a digest. Give the start of a child's sha256 as target, or leave it out."), nil
	}
	encoded, err := tools.Encode(args)
	if err != nil {
		return agent.ToolReply{}, err
	}
	entry, err := s.Call(ctx, workspace.Call{
		Stage: s.speaker.Stage, Agent: s.speaker.Agent, Step: fmt.Sprintf("%s/%d/%d", s.speaker.Conversation(), call.Turn, call.Index),
		Tool: tool.Name, Args: encoded, Target: targets[i],
	})
	if err != nil {
		return agent.ToolReply{}, err
	}
	reply, err := s.show(ctx, entry, prompting.View{}, call.Room)
	if entry.Status == tools.StatusBadArgs {
		reply.Finding = new(objection.BadArguments.About(tool.Name, "%s", entry.Error))
	}
	return reply, err
}

func (s *session) readEntry(ctx context.Context, call agent.ToolCall) (agent.ToolReply, error) {
	view, err := tools.DecodeArgs[prompting.View](call.Input)
	if err != nil {
		return badCall(readEntry, "%v", err), nil
	}
	if err := s.Ledger.Refresh(ctx); err != nil {
		return agent.ToolReply{}, err
	}
	entries := ledger.Evidence(s.Ledger.Entries())
	entry, found := entries.Get(view.EntryID)
	if !found {
		return badCall(readEntry, "There is no such entry. Give an id that you were shown, such as ev_0001."), nil
	}
	return s.show(ctx, entry, view, call.Room)
}

func (s *session) show(ctx context.Context, entry ledger.Entry, view prompting.View, room int) (agent.ToolReply, error) {
	var err error
	if entry.Output, err = s.Ledger.Output(ctx, entry); err != nil {
		return agent.ToolReply{}, err
	}
	text, err := prompting.Window(entry, view, room)
	if err != nil {
		return badCall(readEntry, "%s: %v", entry.ID, err), nil
	}
	return agent.ToolReply{Text: text, IsError: !entry.OK, Read: entry.ID}, nil
}

// showAll returns the stored text of some entries, which share the room, and the ids of those that exist.
func (s *session) showAll(ctx context.Context, ids []string, room int) (text string, shown []string, err error) {
	const mostEach = 6 << 10
	entries := ledger.Evidence(s.Ledger.Entries())
	ids = distinct.Sorted(ids)
	for _, id := range ids {
		entry, found := entries.Get(id)
		if !found {
			continue
		}
		each := 0
		if room > 0 {
			each = min(mostEach, 1+room/len(ids))
		}
		reply, err := s.show(ctx, entry, prompting.View{}, each)
		if err != nil {
			return "", nil, err
		}
		text, shown = paragraphs(text, reply.Text), append(shown, id)
	}
	return text, shown, nil
}
