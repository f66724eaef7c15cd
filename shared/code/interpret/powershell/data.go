package powershell

import (
	"encoding/csv"
	"encoding/json"
	"encoding/xml"
	"strings"

	"tribunal/shared/code/interpret"
	"tribunal/shared/code/interpret/clr"
	"tribunal/shared/code/interpret/pure"
)

func (in *interpreter) dataCmdlet(name string, c *call, out *output) bool {
	var result value
	switch name {
	case "convertto-securestring":
		result = in.secureString(c)
	case "convertfrom-securestring":
		secret, is := c.takeOrInput("securestring").(*clr.Secret)
		if !is || !c.has("asplaintext") {
			return false
		}
		result = secret.Plain
	case "convertfrom-json", "convertfrom-csv", "convertfrom-stringdata":
		document := in.join(c.takeOrInput("inputobject", "stringdata"), "\n")
		result = interpret.Derived(document)
		if source, known := document.(string); known {
			in.Step(len(source) / 4)
			result = in.convertFrom(strings.TrimPrefix(name, "convertfrom-"), source)
		}
	case "join-path":
		result = clr.JoinPath(in.Machine, append(args{c.takeOrInput("path"), c.take("childpath")}, c.positional...))
	case "get-random":
		// Any of the choices may be taken, so all are kept.
		in.Saw(c.takeOrInput("inputobject"))
		result = unknown{}
	case "get-date", "split-path", "test-path", "resolve-path", "get-location":
		result = interpret.Derived(c.positional...)
	default:
		return false
	}
	in.emit(result, out)
	return true
}

// exportHeader starts a SecureString that was exported with a key.
const exportHeader = "76492d1116743f0423413b16050a5345"

func (in *interpreter) secureString(c *call) value {
	exported := in.text(c.takeOrInput("string"))
	key, hasKey := c.find("key")
	if secret, has := c.find("securekey"); has && !hasKey {
		if s, is := secret.(*clr.Secret); is {
			key = in.Encode(pure.UTF16, s.Plain)
		}
	}
	if key == nil && c.has("asplaintext") {
		return &clr.Secret{Plain: exported}
	}
	packed, _ := pure.FromBase64(strings.TrimPrefix(interpret.Text(exported), exportHeader))
	in.Step(len(packed) / 4)
	fields := append(strings.Split(pure.UTF16.Decode(packed), "|"), "", "")
	iv, _ := pure.FromBase64(fields[1])
	data, _ := pure.FromHex(fields[2])
	plain, valid := pure.Cipher{Algorithm: "aes", Key: args{key}.Bytes(0), IV: iv, Mode: pure.CBC, Padding: pure.PKCS7}.Apply(data, false)
	if !valid {
		in.NotEvaluated("a SecureString whose key is not known")
		return &clr.Secret{Plain: interpret.Derived(exported, key)}
	}
	return &clr.Secret{Plain: in.Decode(pure.UTF16, &interpret.Bytes{Data: plain})}
}

func (in *interpreter) convertFrom(format, source string) value {
	if format == "json" {
		return in.readJSON(json.NewDecoder(strings.NewReader(source)))
	}
	if format == "stringdata" {
		table := &interpret.Map{IgnoresCase: true}
		for line := range strings.Lines(source) {
			if key, v, has := strings.Cut(line, "="); has {
				table.Put(in.Machine, strings.TrimSpace(key), strings.TrimSpace(v))
			}
		}
		return table
	}
	rows, err := csv.NewReader(strings.NewReader(source)).ReadAll()
	if err != nil || len(rows) == 0 {
		return unknown{}
	}
	records := in.NewList(len(rows) - 1)
	for i, row := range rows[1:] {
		record := &interpret.Map{IgnoresCase: true}
		for column, cell := range row {
			record.Put(in.Machine, rows[0][column], cell)
		}
		records.Items[i] = record
	}
	return records
}

// readJSON reads by tokens, which keeps the order of an object's keys.
func (in *interpreter) readJSON(d *json.Decoder) value {
	in.Enter()
	defer in.Leave()
	token, err := d.Token()
	if err != nil {
		return unknown{}
	}
	if number, is := token.(float64); is {
		return interpret.Whole(number)
	}
	opener, opens := token.(json.Delim)
	if !opens {
		return token
	}
	var items []value
	for d.More() {
		in.Alloc(interpret.ItemSize)
		items = append(items, in.readJSON(d))
		if interpret.IsUnknown(items[len(items)-1]) {
			return unknown{}
		}
	}
	if _, err := d.Token(); err != nil {
		return unknown{}
	}
	if opener == '[' {
		return &list{Items: items}
	}
	table := &interpret.Map{IgnoresCase: true}
	for i := 0; i+1 < len(items); i += 2 {
		table.Put(in.Machine, items[i], items[i+1])
	}
	return table
}

func (in *interpreter) parseXML(v value) value {
	source, isText := v.(string)
	if !isText {
		return v
	}
	in.Step(len(source) / 2)
	return in.readElement(xml.NewDecoder(strings.NewReader(source)), nil)
}

// readElement gives an element as PowerShell shows it: its text if that is all, and else a table of its attributes and children.
func (in *interpreter) readElement(d *xml.Decoder, attributes []xml.Attr) value {
	in.Enter()
	defer in.Leave()
	table := &interpret.Map{IgnoresCase: true}
	for _, attribute := range attributes {
		table.Put(in.Machine, attribute.Name.Local, attribute.Value)
	}
	var content value = ""
	for {
		token, err := d.Token()
		if _, ends := token.(xml.EndElement); ends || err != nil {
			break
		}
		switch t := token.(type) {
		case xml.CharData:
			content = in.Concat(content, string(t))
		case xml.StartElement:
			child := in.readElement(d, t.Attr)
			if earlier, has := table.Get(t.Name.Local); has {
				child = in.extend(earlier, child)
			}
			table.Put(in.Machine, t.Name.Local, child)
		}
	}
	if len(table.Keys) == 0 {
		return content
	}
	table.Put(in.Machine, "#text", content)
	table.Put(in.Machine, "innertext", content)
	return table
}
