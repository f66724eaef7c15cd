package mcpclient

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"tribunal/shared/text/printable"
	"tribunal/shared/tools"
	"tribunal/shared/tools/worker"
)

// VirusTotalToken names the variable that turns on VirusTotal's hosted server without any declaration.
const VirusTotalToken = "TRIBUNAL_VIRUSTOTAL_TOKEN"

const maxOutputBytes = 1 << 20

// Binding is one declared tool of one server.
type Binding struct {
	declared   Declared
	connection *connection
}

// Tools returns the tools that <home>/tool-servers.yaml declares, each named <server>_<tool>.
// It contacts no server. A tool that provides a built-in one is reached through that alone.
func Tools(_ context.Context, home string) ([]tools.Tool, error) {
	bindings, err := load(home)
	var list []tools.Tool
	for _, binding := range bindings {
		if binding.declared.Provides == "" {
			list = append(list, binding.tool())
		}
	}
	return list, err
}

// Provider returns the declared tool behind tools.FileReport or Decompile, or nil when there is none.
func Provider(home, builtIn string) (*Binding, error) {
	bindings, err := load(home)
	if err != nil {
		return nil, err
	}
	if i := slices.IndexFunc(bindings, func(b *Binding) bool { return b.declared.Provides == builtIn }); i >= 0 {
		return bindings[i], nil
	}
	if builtIn == tools.FileReport && secret(VirusTotalToken) != "" {
		return hostedVirusTotal(), nil
	}
	return nil, nil
}

var hostedVirusTotal = sync.OnceValue(func() *Binding {
	server := Server{URL: "https://ai.virustotal.com/mcp", Headers: map[string]string{"x-apikey": "${" + VirusTotalToken + "}"}}
	return &Binding{
		Declared{Name: tools.FileReport, Provides: tools.FileReport, Arguments: map[string]any{"hash": "{sha256}"}},
		&connection{Server: server, name: "virustotal"},
	}
})

// loaded keeps the bindings, and so the sessions, of each home and content that this process has read.
var loaded sync.Map

func load(home string) ([]*Binding, error) {
	if worker.IsConfined() {
		return nil, nil // what needs a server is sent to another worker
	}
	content, err := os.ReadFile(filepath.Join(home, FileName))
	if home == "" || errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	key := [2]string{home, string(content)}
	if kept, ok := loaded.Load(key); ok {
		return kept.([]*Binding), nil
	}
	declarations, err := Parse(content)
	if err != nil {
		return nil, err
	}
	var bindings []*Binding
	for _, name := range slices.Sorted(maps.Keys(declarations.Servers)) {
		server := &connection{Server: declarations.Servers[name], name: name, home: home}
		for _, declared := range server.Tools {
			bindings = append(bindings, &Binding{declared, server})
		}
	}
	kept, _ := loaded.LoadOrStore(key, bindings)
	return kept.([]*Binding), nil
}

// Server is the declared name of the tool's server.
func (b *Binding) Server() string { return b.connection.name }

// Answer is what a server's tool returned, with secrets struck out.
type Answer struct {
	// Text is the structured content as JSON if there is any, and otherwise the text blocks.
	Text    string
	IsError bool
	// Omitted counts the blocks that are not text.
	Omitted int
}

// Call runs the tool. The declared arguments win over the caller's, and extra gives {function} and {address}.
func (b *Binding) Call(ctx context.Context, file *tools.File, callers map[string]json.RawMessage, extra map[string]string) (Answer, error) {
	arguments := map[string]any{}
	for name, value := range callers {
		arguments[name] = value
	}
	for name, template := range b.declared.Arguments {
		value, err := fill(template, placeholders(file, extra))
		if err != nil {
			return Answer{}, err
		}
		arguments[name] = value
	}
	var result *mcp.CallToolResult
	err := b.connection.use(ctx, func(ctx context.Context, session *mcp.ClientSession) (err error) {
		result, err = session.CallTool(ctx, &mcp.CallToolParams{Name: b.declared.Name, Arguments: arguments})
		return err
	})
	if err != nil {
		return Answer{}, err
	}
	answer := answerOf(result)
	answer.Text = b.connection.redact(answer.Text)
	if path, err := filepath.Abs(file.LocalPath); err == nil && len(b.connection.Command) > 0 {
		answer.Text = strings.ReplaceAll(answer.Text, path, "[the file]")
	}
	return answer, nil
}

func answerOf(result *mcp.CallToolResult) Answer {
	answer := Answer{IsError: result.IsError}
	var blocks []string
	for _, content := range result.Content {
		if block, ok := content.(*mcp.TextContent); ok {
			blocks = append(blocks, block.Text)
		} else if block, ok := content.(*mcp.EmbeddedResource); ok && block.Resource != nil && block.Resource.Text != "" {
			blocks = append(blocks, block.Resource.Text)
		} else {
			answer.Omitted++
		}
	}
	answer.Text = strings.Join(blocks, "\n")
	structured := result.StructuredContent
	// The Python SDK wraps a result that is not an object.
	if object, ok := structured.(map[string]any); ok && len(object) == 1 && object["result"] != nil {
		structured = object["result"]
	}
	if plain, ok := structured.(string); ok {
		answer.Text = plain
	} else if encoded, err := tools.Encode(structured); structured != nil && err == nil {
		answer.Text = string(encoded)
	}
	return answer
}

// Output is what a declared tool returns: Result when the server answers in JSON, and otherwise Text.
type Output struct {
	tools.Facts
	Result json.RawMessage `json:"result,omitempty"`
	Text   string          `json:"text,omitempty"`
}

func (b *Binding) tool() tools.Tool {
	declared, _ := json.Marshal([]any{b.connection.URL, b.connection.Command, b.declared})
	return tools.Tool{
		Spec: tools.Spec{
			Name:        toolName(b.Server(), b.declared.Name),
			Version:     fmt.Sprintf("1-%.4x", sha256.Sum256(declared)),
			Description: cmp.Or(b.declared.Description, fmt.Sprintf("Runs %s on the tool server %s.", b.declared.Name, b.Server())),
			FileTypes:   b.declared.FileTypes,
			Uses:        []tools.Source{tools.Remote},
		},
		Schema: sync.OnceValue(b.schema),
		Run:    b.run,
	}
}

func (b *Binding) run(ctx context.Context, file *tools.File, raw json.RawMessage) (json.RawMessage, error) {
	arguments, err := tools.DecodeArgs[map[string]json.RawMessage](raw)
	if err != nil {
		return nil, err
	}
	answer, err := b.Call(ctx, file, arguments, nil)
	if err != nil {
		return nil, err
	}
	if answer.IsError {
		return nil, b.Refusal(answer)
	}
	var output Output
	flat := strings.Join(strings.Fields(printable.Clip(answer.Text, 4*maxMessageBytes)), " ")
	output.Summary = fmt.Sprintf("The tool server %s answered: %s", b.Server(), printable.Clip(cmp.Or(flat, "(nothing)"), 240))
	if len(answer.Text) <= maxOutputBytes && json.Valid([]byte(answer.Text)) {
		output.Result = json.RawMessage(answer.Text)
	} else {
		output.Text = printable.Clip(answer.Text, maxOutputBytes)
	}
	if len(answer.Text) > maxOutputBytes {
		output.Anomalies = append(output.Anomalies, "the answer was cut off at 1 MB")
	}
	if answer.Omitted > 0 {
		output.Anomalies = append(output.Anomalies, fmt.Sprintf("%d blocks that are not text were left out", answer.Omitted))
	}
	return tools.Encode(output)
}

// Refusal is the error for an answer that the server marked as one.
func (b *Binding) Refusal(answer Answer) error {
	return tools.Failed(fmt.Sprintf("the tool server %s reported an error: %s", b.Server(), printable.Clip(answer.Text, maxMessageBytes)), "")
}
