package ooxml

import (
	"errors"
	"io"
	"strings"
	"testing"
)

func runOf(text string) string { return "<w:r><w:t>" + text + "</w:t></w:r>" }

// interrupted is a paragraph with something in the middle of a word.
func interrupted(middle string) string {
	return "<w:p>" + runOf("ab") + middle + runOf("cd") + "</w:p>"
}

var shownLines = map[string]struct{ part, want string }{
	"deleted":       {interrupted("<w:del><w:r><w:delText>ol</w:delText></w:r></w:del><w:del><w:r><w:delText>d</w:delText></w:r></w:del>"), "abcd\nold\n"},
	"hidden":        {interrupted("<w:r><w:rPr><w:vanish/></w:rPr><w:t>hid</w:t></w:r>"), "abcd\nhid\n"},
	"not hidden":    {interrupted(`<w:r><w:rPr><w:vanish w:val="0"/></w:rPr><w:t>x</w:t></w:r>`), "abxcd\n"},
	"hidden mark":   {"<w:p><w:pPr><w:rPr><w:vanish/></w:rPr></w:pPr>" + runOf("a") + "</w:p>", "a\n"},
	"field":         {interrupted("<w:r><w:instrText>PA</w:instrText></w:r><w:r><w:instrText>GE</w:instrText></w:r>"), "abcd\nPAGE\n"},
	"hyphen":        {interrupted("<w:r><w:noBreakHyphen/></w:r>"), "ab-cd\n"},
	"break hints":   {interrupted(runOf("\u00ad\u200b")), "abcd\n"},
	"indented":      {interrupted("\n <w:r>\n <w:rPr>\n <w:b/>\n </w:rPr>\n <w:t> </w:t>\n</w:r>\n"), "ab cd\n"},
	"text box":      {interrupted("<w:r><w:pict>" + interrupted("<w:del>"+runOf("old")+"</w:del>") + "</w:pict></w:r>"), "abcd\nabcd\nold\n"},
	"comment":       {"<text:p>ab<office:annotation><text:p>note</text:p></office:annotation>cd</text:p>", "abcd\nnote\n"},
	"escapes":       {"<si><t>a_x002F_b_x005F_x0041_ _xy</t></si>", "a/b_x0041_ _xy\n"},
	"Word has none": {runOf("a_x002F_"), "a_x002F_\n"},
	"left open":     {"<w:p>ab<w:del>old", "ab\nold\n"},
	"deep":          {strings.Repeat("<w:del>", 50) + "old", "old\n"},
}

func TestALineComesOutAsItIsShown(t *testing.T) {
	for name, c := range shownLines {
		got, err := AppendText(nil, strings.NewReader(c.part), 1<<20)
		if string(got) != c.want || !errors.Is(err, io.EOF) {
			t.Errorf("%s: %q and %v, want %q", name, got, err, c.want)
		}
	}
}

func FuzzAppendText(f *testing.F) {
	for _, c := range shownLines {
		f.Add(c.part)
	}
	f.Fuzz(func(t *testing.T, part string) {
		if got, _ := AppendText([]byte("kept\n"), strings.NewReader(part), 1<<10); !strings.HasPrefix(string(got), "kept\n") {
			t.Errorf("%q", got)
		}
	})
}

func TestAFormulaSeesAStringWithoutItsEscapes(t *testing.T) {
	p := newReader(nil)
	p.readStrings("<sst><si><t>a_x002F_b</t></si></sst>")
	if got := p.Book.StringAt(0); got != "a/b" {
		t.Errorf("%q", got)
	}
}
