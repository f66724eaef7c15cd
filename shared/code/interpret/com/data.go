package com

import (
	"encoding/base64"
	"encoding/hex"
	"html"
	"slices"
	"strings"

	"tribunal/shared/code/effect"
	"tribunal/shared/code/interpret"
	"tribunal/shared/code/interpret/clr"
	"tribunal/shared/code/interpret/pure"
)

// node is an XML document or element, which scripts use to decode base64 and hex.
type node struct {
	interpret.Bag
	content value
}

func (n *node) isHex() bool { return strings.EqualFold(interpret.Text(n.Get("datatype")), "bin.hex") }

func (n *node) Call(m *machine, member string, a args) (value, bool) {
	switch member {
	case "createelement", "createnode":
		return &node{Bag: interpret.Bag{Name: "DOMElement"}}, true
	case "appendchild":
		return a.At(0), true
	case "loadxml":
		return n.load(m, a.At(0)), true
	case "load":
		if strings.Contains(a.Text(0), "://") {
			return m.Do(effect.Fetches, "DOMDocument.Load", a.At(0)), true
		}
	case "documentelement", "selectsinglenode", "firstchild":
		return n, n.content != nil
	case "text":
		return n.content, n.content != nil
	case "nodetypedvalue":
		encoded, known := n.content.(string)
		if !known || n.Get("datatype") == nil {
			return n.content, n.content != nil
		}
		decode := pure.FromBase64
		if n.isHex() {
			decode = pure.FromHex
		}
		data, valid := decode(encoded)
		return m.NewBytes(data), valid
	}
	return n.Bag.Call(m, member, a)
}

// load reads a document of one element. What others hold stays unknown.
func (n *node) load(m *machine, document value) value {
	m.Saw(document)
	source := interpret.Text(document)
	if strings.Count(source, "<") > 2 || interpret.IsUnknown(document) {
		return interpret.Unknown{}
	}
	tag, rest, _ := strings.Cut(source, ">")
	content, _, _ := strings.Cut(rest, "<")
	n.content = m.NewText(html.UnescapeString(content))
	for _, kind := range []string{"bin.base64", "bin.hex"} {
		if strings.Contains(tag, kind) {
			n.Set(m, "datatype", kind)
		}
	}
	return true
}

func (n *node) Set(m *machine, member string, v value) {
	data, isBytes := interpret.BytesOf(v)
	switch {
	case member != "text" && member != "nodetypedvalue":
		n.Bag.Set(m, member, v)
	case !isBytes:
		n.content = v
	case n.isHex():
		n.content = m.NewText(hex.EncodeToString(data))
	default:
		n.content = m.NewText(base64.StdEncoding.EncodeToString(data))
	}
}

// Dictionary is Scripting.Dictionary.
type Dictionary struct{ interpret.Map }

// Class implements interpret.Object.
func (*Dictionary) Class() string { return "Scripting.Dictionary" }

// Set implements interpret.Object.
func (d *Dictionary) Set(_ *machine, member string, v value) {
	if member == "comparemode" && len(d.Keys) == 0 {
		d.IgnoresCase = v != int64(0)
	}
}

// Call implements interpret.Object.
func (d *Dictionary) Call(m *machine, member string, a args) (value, bool) {
	switch member {
	case "exists":
		member = "containskey"
	case "removeall":
		member = "clear"
	case "items":
		member = "values"
	case "":
		member = "item"
	}
	return clr.Call(m, &d.Map, member, a), true
}

// pattern is VBScript.RegExp.
type pattern struct{ interpret.Bag }

func (p *pattern) Call(m *machine, member string, a args) (value, bool) {
	if !slices.Contains([]string{"test", "replace", "execute"}, member) {
		return p.Bag.Call(m, member, a)
	}
	isSet := func(name string) bool { return args{p.Get(name)}.Int(0, 0) != 0 }
	options := 0
	if isSet("ignorecase") {
		options |= clr.IgnoreCase
	}
	if isSet("multiline") {
		options |= clr.Multiline
	}
	regex := clr.NewRegex(m, p.Get("pattern"), options)
	count := int64(1)
	if isSet("global") {
		count = -1
	}
	switch member {
	case "test":
		return clr.Call(m, regex, "IsMatch", args{a.At(0)}), true
	case "replace":
		return clr.Call(m, regex, "Replace", args{a.At(0), a.At(1), count}), true
	}
	matches := clr.Call(m, regex, "Matches", args{a.At(0)})
	if list, is := matches.(*interpret.List); is && count == 1 {
		list.Items = list.Items[:min(1, len(list.Items))]
	}
	return matches, true
}
