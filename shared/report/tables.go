package report

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"tribunal/shared/answer/verdict"
	"tribunal/shared/evidence/ledger"
	"tribunal/shared/text/literal"
	"tribunal/shared/text/printable"
)

const maxRows, maxCellBytes = 60, 400

// Table is one that code fills in from the evidence. The first cell of a row is a literal value.
type Table struct {
	Key     string   `json:"key"`
	Title   string   `json:"title"`
	Columns []string `json:"columns"`
	Rows    []Row    `json:"rows"`
	// Omitted counts the rows that only the entries have.
	Omitted int `json:"omitted_rows,omitempty"`
}

// Row is a value, and what is known of it.
type Row struct {
	Cells []string `json:"cells"`
	Support
}

// recovered is the part of the tools' outputs that the tables show.
type recovered struct {
	AgentSupplied string `json:"agent_supplied"`
	Config        []struct{ Kind, Value, Via, Where, Function, Handler string }
	// Configurations are a sandbox's.
	Configurations []struct {
		Settings []struct{ Name, Value string }
	}
	Strings []hiddenString
	// Results are those of a decoder that an analyst had interpreted on the bytes at Address.
	Results []struct{ Text, Hex, Decoder string }
	Address string
	// Decoded are the layers of a script.
	Decoded []struct {
		Steps       []string
		Text, Where string
	}
	Hashes []struct {
		Name, Module, Hash, Algorithm string
		Calls                         []struct{ Function string }
	}
}

type hiddenString struct {
	Text, Scheme, Kind, Key, Address, Function string

	KeyText   string `json:"key_text"`
	AlsoPlain bool   `json:"also_plain_in_file"`
}

func (s hiddenString) encoding() string {
	return joined(", ", cmp.Or(s.Scheme, s.Kind), labelled("key ", cmp.Or(s.KeyText, labelled("hex:", s.Key))))
}

var recoveringTools = []string{
	"extract_config", "maco_extract", "sandbox_signatures", "decode_string_blobs", "floss", "run_decoder", "resolve_api_hashes",
	"script_info", "office_info", "html_info", "pdf_info", "lnk_info",
}

// tables is empty for a Benign file that takes no commands and hides nothing under a key or a hash.
func (c *composer) tables() []Table {
	citedBefore, hasKey := len(c.citations), false
	settings := Table{Key: "configuration", Title: "Configuration", Columns: []string{"Value", "Setting", "Given to"}}
	commands := Table{Key: "commands", Title: "Commands that it takes", Columns: []string{"Command", "Handler", "Chosen by"}}
	decoded := Table{Key: "decoded_strings", Title: "Decoded strings", Columns: []string{"Text", "Encoding", "Place"}}
	apis := Table{Key: "resolved_apis", Title: "APIs resolved by hash", Columns: []string{"API", "Hash", "Called in"}}
	for _, entry := range c.Evidence {
		if !entry.OK || !slices.Contains(recoveringTools, entry.Tool) {
			continue
		}
		var found recovered
		_ = json.Unmarshal(entry.Output, &found) // a field of another shape stays empty
		if found.AgentSupplied != "" {
			continue
		}
		for _, v := range found.Config {
			given := joined(" at ", v.Via, v.Where)
			if v.Kind == "command" {
				c.addRow(&commands, entry, v.Value, v.Handler, joined(" in ", given, v.Function))
			} else {
				c.addRow(&settings, entry, v.Value, settingName(v.Kind, v.Value), given)
			}
		}
		for _, configuration := range found.Configurations {
			for _, setting := range configuration.Settings {
				c.addRow(&settings, entry, setting.Value, setting.Name, "not seen in use: the sandbox extracted it")
			}
		}
		for _, s := range found.Strings {
			hasKey = hasKey || s.Key != ""
			if !s.AlsoPlain {
				c.addRow(&decoded, entry, s.Text, s.encoding(), joined(", used in ", s.Address, s.Function))
			}
		}
		for _, result := range found.Results {
			c.addRow(&decoded, entry, cmp.Or(result.Text, result.Hex), "the decoder at "+result.Decoder, found.Address)
		}
		for _, layer := range found.Decoded {
			c.addRow(&decoded, entry, layer.Text, strings.Join(layer.Steps, ", "), layer.Where)
		}
		for _, h := range found.Hashes {
			var callers []string
			for _, call := range h.Calls {
				callers = append(callers, call.Function)
			}
			c.addRow(&apis, entry, h.Name, h.Hash+" ("+h.Algorithm+")", cmp.Or(strings.Join(slices.Compact(callers), ", "), "no call was seen"))
		}
	}
	if c.Verdict.Name() == verdict.Benign && !hasKey && len(commands.Rows)+len(apis.Rows) == 0 {
		c.citations = c.citations[:citedBefore]
		return nil
	}
	return slices.DeleteFunc([]Table{settings, commands, decoded, apis}, func(t Table) bool { return len(t.Rows) == 0 })
}

func settingName(kind, value string) string {
	if length, err := time.ParseDuration(value + "ms"); kind == "interval_ms" && err == nil {
		return "interval in ms (" + length.String() + ")"
	}
	return words(kind)
}

// addRow leaves out a value that the table has already of the same file.
func (c *composer) addRow(t *Table, entry ledger.Entry, cells ...string) {
	for i := range cells {
		cells[i] = printable.Clip(strings.TrimSpace(cells[i]), maxCellBytes)
	}
	key := [4]string{t.Key, entry.Target.SHA256, cells[0], cells[1]}
	if t.Key == "decoded_strings" {
		key[3] = "" // two engines name one encoding differently
	}
	switch {
	case cells[0] == "" || c.tabled[key]:
	case len(t.Rows) == maxRows:
		t.Omitted++
	default:
		start, _, _ := strings.Cut(strings.TrimSuffix(cells[0], "…"), "\n")
		t.Rows = append(t.Rows, Row{cells, c.cite([]string{entry.ID}, literal.Value{Kind: literal.Quoted, Text: strings.TrimSpace(start)})})
	}
	c.tabled[key] = true
}
