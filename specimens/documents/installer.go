package documents

import (
	"encoding/binary"
	"slices"
)

// CustomAction is a row of a Windows Installer's table of that name.
type CustomAction struct {
	Action         string
	Type           int
	Source, Target string
}

// Installer builds a Windows Installer package with the actions, and one stream of the table Binary, named Data.
func Installer(data string, actions ...CustomAction) string {
	const class = "\x84\x10\x0c\x00\x00\x00\x00\x00\xc0\x00\x00\x00\x00\x00\x00\x46"
	const numberBias, text, short = 0x8000, 0x0d48, 0x0502
	le := binary.LittleEndian
	var texts []string
	pool, joined := make([]byte, 4), ""
	id := func(s string) int {
		if s != "" && !slices.Contains(texts, s) {
			texts, joined = append(texts, s), joined+s
			pool = le.AppendUint16(le.AppendUint16(pool, uint16(len(s))), 1)
		}
		return slices.Index(texts, s) + 1
	}
	table := func(rows [][4]int) (stored []byte) {
		for column := range 4 {
			for _, row := range rows {
				stored = le.AppendUint16(stored, uint16(row[column]))
			}
		}
		return stored
	}
	var rows, columns [][4]int
	for _, a := range actions {
		rows = append(rows, [4]int{id(a.Action), numberBias + a.Type, id(a.Source), id(a.Target)})
	}
	for i, name := range []string{"Action", "Type", "Source", "Target"} {
		columns = append(columns, [4]int{id("CustomAction"), numberBias + i + 1, id(name), numberBias + []int{text, short, text, text}[i]})
	}
	return compoundFile(class, member{name: "\u4840_StringPool", content: string(pool)}, member{name: "\u4840_StringData", content: joined},
		member{name: "\u4840_Columns", content: string(table(columns))}, member{name: "\u4840CustomAction", content: string(table(rows))}, member{name: "Binary.Data", content: data})
}
