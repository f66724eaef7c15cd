package ooxml

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/xml"
	"errors"
	"io"
	"path"
	"slices"
	"strconv"
	"strings"

	"tribunal/shared/coverage"
	"tribunal/shared/formats/archive"
	"tribunal/shared/formats/script"
	"tribunal/shared/formats/workbook"
	"tribunal/shared/text"
)

// target is where a relationship leads inside the package.
type target struct{ kind, part string }

// sheets is what the first pass learns of a workbook. Cells are read in a second, and only if something can use them.
type sheets struct {
	binary *workbook.XLSB
	// workbookPart is the part that lists the sheets, and ids holds the relationship of each.
	workbookPart string
	ids          []string
	// isMacro holds every part that is a sheet.
	isMacro     map[string]bool
	hasLinks    bool
	stringsPart string
}

// noteSheet reports whether the part is a sheet, and searches it for link formulas.
func (p *reader) noteSheet(name, root string, head []byte, rest io.Reader) (bool, error) {
	isBinary := workbook.IsBinarySheet(head) || strings.Contains(name, "macrosheets/") && strings.HasSuffix(name, ".bin") && !strings.Contains(name, "binaryindex")
	if root != "worksheet" && root != "macrosheet" && !isBinary {
		return false, nil
	}
	p.isMacro[name] = root == "macrosheet" || strings.Contains(name, "macro")
	// Neither tokens nor UTF-16 can be searched as they are.
	p.hasLinks = p.hasLinks || isBinary || bytes.IndexByte(head, 0) >= 0
	if p.hasLinks {
		return true, nil
	}
	const overlap = 16
	in := bufio.NewReaderSize(io.MultiReader(bytes.NewReader(head), io.LimitReader(rest, maxExpanded)), 256<<10)
	for {
		block, err := in.Peek(in.Size())
		p.hasLinks = mayHaveLink(block)
		if p.hasLinks || errors.Is(err, io.EOF) {
			return true, nil
		} else if err != nil {
			return true, err
		}
		skipped, _ := in.Discard(len(block) - overlap)
		p.budget -= int64(skipped / 16)
	}
}

// mayHaveLink looks before each bracket for a link function. A character reference could spell one.
func mayHaveLink(block []byte) bool {
	names := workbook.LinkFunctions()
	for part := range bytes.SplitAfterSeq(block, []byte("(")) {
		if slices.ContainsFunc(names, func(name string) bool { return bytes.EqualFold(part[max(len(part)-len(name), 0):], []byte(name)) }) {
			return true
		}
	}
	return bytes.Contains(block, []byte("&#"))
}

// placeSheets returns each sheet's index by its part. One that the workbook does not list is added to it.
func (p *reader) placeSheets() map[string]int {
	indexes := map[string]int{}
	for index, id := range slices.Concat(p.ids, p.binary.SheetIDs) {
		to := p.targets[relationshipKey{relationshipsOf(p.workbookPart), id}]
		if _, isSheet := p.isMacro[to.part]; isSheet {
			indexes[to.part] = index
			p.Book.Sheets[index].IsMacro = p.isMacro[to.part] || strings.Contains(strings.ToLower(to.kind), "macrosheet")
		}
	}
	for _, part := range p.sheetOrder {
		if _, isListed := indexes[part]; !isListed {
			indexes[part] = p.Book.AddSheet(workbook.Sheet{Name: part, IsMacro: p.isMacro[part]})
		}
	}
	return indexes
}

func relationshipsOf(part string) string {
	return path.Join(path.Dir(part), "_rels", path.Base(part)+".rels")
}

func (p *reader) readCells(r io.ReaderAt, size int64) {
	indexes := p.placeSheets()
	if !p.hasLinks && !p.Book.HasMacros() {
		return
	}
	p.readParts(r, size, func(name string) bool { return name == p.stringsPart }, func(_ string, data []byte) { p.readStrings(script.Text(data)) })
	// Macro sheets come first, so that a large table cannot use up the room for cells.
	for _, wantsMacros := range []bool{true, false} {
		isWanted := func(name string) bool {
			index, isSheet := indexes[name]
			return isSheet && p.Book.Sheets[index].IsMacro == wantsMacros
		}
		p.readParts(r, size, isWanted, func(name string, data []byte) {
			if source := script.Text(data[:min(len(data), headLen)]); isXML(source) {
				p.readSheet(indexes[name], script.Text(data))
			} else {
				p.binary.ReadSheet(indexes[name], data)
			}
		})
	}
}

// readParts leaves the stating of a damaged archive to the first pass.
func (p *reader) readParts(r io.ReaderAt, size int64, isWanted func(name string) bool, read func(name string, data []byte)) {
	const maxSheet = 2 * maxPart
	_ = archive.Walk("zip", r, size, nil, func(entry archive.Entry) error {
		if name := partName(entry.Name); isWanted(name) {
			_, _ = entry.Extract(func(content io.Reader) error {
				limit := max(min(p.budget, maxSheet), 0)
				data, err := io.ReadAll(io.LimitReader(content, limit))
				p.budget -= int64(len(data))
				if int64(len(data)) == limit {
					p.Unread.Add(coverage.Limit, "a sheet with macros or link formulas beside it is past the limit of %d MiB", maxSheet>>20)
				}
				read(name, data)
				return err
			})
		}
		return nil
	})
}

func partName(name string) string {
	return text.Lower(strings.TrimPrefix(strings.ReplaceAll(name, `\`, "/"), "/"))
}

func (p *reader) readStrings(source string) {
	var value strings.Builder
	isPhonetic := false
	p.walk(source, visitor{
		start: func(element xml.StartElement) { isPhonetic = isPhonetic || element.Name.Local == "rPh" },
		text: func(inside string, data []byte) {
			if inside == "t" && !isPhonetic {
				value.Write(appendUnescaped(nil, data))
			}
		},
		end: func(name string) {
			isPhonetic = isPhonetic && name != "rPh"
			if name == "si" {
				p.Book.Strings = append(p.Book.Strings, value.String())
				value.Reset()
			}
		},
	})
}

func (p *reader) readSheet(index int, source string) {
	var cell workbook.Cell
	var kind, sharedAs string
	var formula, value []byte
	shared := map[string]workbook.Cell{}
	start := func(element xml.StartElement) {
		switch element.Name.Local {
		case "row":
			row, _ := strconv.Atoi(attribute(element, "r"))
			cell = workbook.Cell{Row: cmp.Or(row, cell.Row+1)}
		case "c":
			next, ok := workbook.ParseAddress(attribute(element, "r"))
			if !ok {
				next = workbook.Cell{Row: cell.Row, Column: cell.Column + 1}
			}
			cell, kind, sharedAs, formula, value = next, attribute(element, "t"), "", formula[:0], value[:0]
		case "f":
			sharedAs = attribute(element, "si")
		}
	}
	characters := func(inside string, data []byte) {
		switch inside {
		case "f":
			formula = append(formula, data...)
		case "v", "t":
			value = appendUnescaped(value, data)
		}
	}
	end := func(name string) {
		if name != "c" {
			return
		}
		cell.Formula = strings.TrimPrefix(string(formula), "=")
		cell.Value, cell.IsNumber = p.valueOf(kind, string(value))
		if sharedAs != "" && cell.Formula != "" {
			shared[sharedAs] = cell
		} else if first, ok := shared[sharedAs]; ok && p.budget > 0 {
			cell.Formula = first.MovedTo(cell)
			p.budget -= int64(len(cell.Formula))
		} else if ok {
			p.Unread.Add(coverage.Limit, "its shared formulas are past the limit of %d MiB", maxExpanded>>20)
		}
		p.Book.Add(index, cell)
	}
	p.walk(source, visitor{start, characters, end})
}

func (p *reader) valueOf(kind, stored string) (value string, isNumber bool) {
	switch {
	case kind == "s":
		index, _ := strconv.Atoi(stored)
		return p.Book.StringAt(index), false
	case kind == "b" && stored == "1":
		return "TRUE", false
	case kind == "b":
		return "FALSE", false
	}
	return stored, stored != "" && (kind == "" || kind == "n")
}
