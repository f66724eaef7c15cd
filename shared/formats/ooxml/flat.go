package ooxml

import (
	"bytes"
	"compress/zlib"
	"encoding/base64"
	"encoding/xml"
	"io"
	"strings"

	"tribunal/shared/coverage"
	"tribunal/shared/formats/ole"
)

// MaxFlat is how much of a single-file document callers should read.
const MaxFlat = 128 << 20

// ReadFlat reads a document that is one XML file.
func ReadFlat(source string, visit CompoundVisitor) *Package {
	p := newReader(visit)
	p.parse("", source)
	var name string
	var encoded []byte
	p.walk(source, visitor{
		start: func(element xml.StartElement) {
			if local := element.Name.Local; local == "part" || local == "binData" {
				name = attribute(element, "name")
			}
		},
		text: func(inside string, data []byte) {
			if isBinary(inside) {
				encoded = append(encoded, bytes.Join(bytes.Fields(data), nil)...)
			}
		},
		end: func(element string) {
			if isBinary(element) {
				data, _ := base64.RawStdEncoding.AppendDecode(nil, bytes.TrimRight(encoded, "="))
				p.binaryData(strings.TrimSpace(element+" "+name), data)
				encoded = encoded[:0]
			}
		},
	})
	return &p.Package
}

// isBinary tells the elements that hold a file in base64.
func isBinary(element string) bool {
	return element == "binData" || element == "binaryData" || element == "binary-data"
}

// binaryData takes a compound file, also out of the ActiveMime wrapping in which Word keeps its macros.
func (p *reader) binaryData(name string, data []byte) {
	const wrapping, headerLenAt, fieldsAfter = "ActiveMime", 0x1e, 46
	if bytes.HasPrefix(data, []byte(wrapping)) && len(data) > headerLenAt+2 {
		data = p.inflate(data, fieldsAfter+int(data[headerLenAt])+int(data[headerLenAt+1])<<8, 0x32, 0x22a)
	}
	if bytes.HasPrefix(data, []byte(ole.Signature)) {
		p.compound(name, data)
	}
}

func (p *reader) inflate(data []byte, offsets ...int) []byte {
	for _, offset := range offsets {
		inflater, err := zlib.NewReader(bytes.NewReader(data[min(offset, len(data)):]))
		if err != nil {
			continue
		}
		limit := max(min(p.budget, maxPart), 0)
		plain, _ := io.ReadAll(io.LimitReader(inflater, limit))
		p.budget -= int64(len(plain))
		if int64(len(plain)) == limit {
			p.Unread.Add(coverage.Limit, "its macros and objects are past the limit of %d MiB", maxPart>>20)
		}
		return plain
	}
	return nil
}
