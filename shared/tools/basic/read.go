package basic

import (
	"cmp"
	"context"
	"encoding/hex"
	"fmt"

	"tribunal/shared/code/image"
	"tribunal/shared/coverage"
	"tribunal/shared/text"
	"tribunal/shared/tools"
	"tribunal/shared/tools/code"
)

const (
	defaultReadBytes = 512
	maxReadText      = 16 << 10
	maxReadBinary    = 2 << 10
	dumpRowBytes     = 32
)

type readArgs struct {
	Offset  position       `json:"offset,omitempty" jsonschema:"in the file"`
	Address code.Reference `json:"address,omitempty" jsonschema:"in place of offset: an address in a program, as listings show it"`
	Length  position       `json:"length,omitempty" jsonschema:"default 512"`
	Hex     bool           `json:"hex,omitempty" jsonschema:"give a hex dump even of text"`
}

type readOutput struct {
	tools.Facts
	Read    coverage.Span `json:"read"`
	Address string        `json:"address,omitempty"`
	Text    string        `json:"text,omitempty"`
	Dump    []string      `json:"dump,omitempty"`
}

func readTool() tools.Tool {
	return tools.New(tools.Spec{
		Name: "read_bytes", Version: "3",
		Description: "A range of the file, by offset or by a listing's address: up to 16 KB as text, or 2 KB as a hex dump.",
	}, readBytes)
}

func readBytes(_ context.Context, file *tools.File, args readArgs) (out readOutput, err error) {
	var located code.Location
	if args.Address != "" {
		if args.Offset != 0 {
			return out, tools.BadArgs("give either offset or address")
		}
		if located, err = code.Locate(file, args.Address); err != nil {
			return out, err
		}
		args.Offset, args.Length = position(located.Offset), min(cmp.Or(args.Length, defaultReadBytes), position(located.Bytes))
		out.Address = image.Hex(located.Addr)
	}
	start, end, err := within(file, args.Offset, min(args.Length, maxReadText), defaultReadBytes)
	if err != nil {
		return out, err
	}
	data, err := readRange(file, start, end)
	if err != nil {
		return out, err
	}
	if content, isText := text.Read(data); isText && !args.Hex {
		out.Text = content
	} else {
		data = data[:min(len(data), maxReadBinary)]
		out.Dump = dump(data, cmp.Or(int64(located.Addr), start))
	}
	out.Read = coverage.Span{Offset: start, Bytes: int64(len(data))}
	out.Summary = fmt.Sprintf("%d of the file's %d bytes, from %s.", len(data), file.Size, place(start))
	if out.Address != "" {
		out.Summary += " That is the address " + out.Address + ", from which a dump's rows count."
	} else if addr, isAlso := code.AlsoAddress(file, start); isAlso {
		out.Summary += " A listing's " + image.Hex(addr) + " is another place: give that as address."
	}
	return out, nil
}

// dump gives rows of an offset, hexadecimal digits and the printable characters.
func dump(data []byte, offset int64) (rows []string) {
	for at := 0; at < len(data); at += dumpRowBytes {
		row := data[at:min(len(data), at+dumpRowBytes)]
		rows = append(rows, fmt.Sprintf("%#x %s %s", offset+int64(at), hex.EncodeToString(row), dotted(row)))
	}
	return rows
}

func dotted(data []byte) string {
	shown := make([]byte, len(data))
	for i, c := range data {
		if shown[i] = c; c < ' ' || c > '~' {
			shown[i] = '.'
		}
	}
	return string(shown)
}
