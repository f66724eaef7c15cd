// Package basic holds the tools that read any file.
package basic

import (
	"fmt"
	"strconv"
	"strings"

	"tribunal/shared/tools"
)

// Tools lists this family's tools.
func Tools() []tools.Tool {
	return []tools.Tool{
		identifyTool(), hashesTool(), stringsTool(), indicatorsTool(), lolbinTool(), directedTool(),
		readTool(), searchTool(), decodeTool(),
	}
}

// position is an offset or a length in an argument. Outputs name places in hexadecimal, so "0x1f0" is read too.
type position int64

func (p *position) UnmarshalJSON(raw []byte) error {
	digits, base := strings.Trim(strings.ToLower(string(raw)), `"`), 10
	if digits == "null" {
		return nil
	}
	if hexadecimal, ok := strings.CutPrefix(digits, "0x"); ok {
		digits, base = hexadecimal, 16
	}
	value, err := strconv.ParseUint(digits, base, 62)
	if err != nil {
		return fmt.Errorf("an offset or a length is a whole number that is not negative, such as 496 or %q", "0x1f0")
	}
	*p = position(value)
	return nil
}

// within returns the part of a range that is in the file. A length of zero stands for the fallback.
func within(file *tools.File, offset, length position, fallback int64) (start, end int64, err error) {
	start = int64(offset)
	if start > 0 && start >= file.Size {
		return 0, 0, tools.BadArgs("the offset is past the end of the file, which has %d bytes", file.Size)
	}
	if length > 0 {
		fallback = int64(length)
	}
	return start, start + min(fallback, file.Size-start), nil
}

func readRange(file *tools.File, start, end int64) ([]byte, error) {
	data := make([]byte, end-start)
	if n, err := file.ReadAt(data, start); n < len(data) {
		return nil, fmt.Errorf("reading at offset %d: %w", start, err)
	}
	return data, nil
}

func place(offset int64) string { return fmt.Sprintf("offset %#x", offset) }
