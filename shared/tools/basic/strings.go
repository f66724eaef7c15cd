package basic

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"tribunal/shared/detect"
	"tribunal/shared/formats/stringscan"
	"tribunal/shared/text/plural"
	"tribunal/shared/text/printable"
	"tribunal/shared/tools"
)

const (
	maxFilterBytes = 200
	// The facts show this many strings, each this short at most.
	highlights, highlightBytes = 10, 120
)

type stringsArgs struct {
	MinLength int      `json:"min_length,omitempty" jsonschema:"4 or more"`
	Filter    string   `json:"filter,omitempty" jsonschema:"keep strings that hold this text, in any case"`
	Offset    position `json:"offset,omitempty"`
	Length    position `json:"length,omitempty"`
}

type stringsOutput struct {
	tools.Facts
	Total   int           `json:"total"`
	Strings []foundString `json:"strings"`
}

func stringsTool() tools.Tool {
	return tools.New(tools.Spec{
		Name: "strings", Version: "3",
		Description: "ASCII and UTF-16 strings with offsets. A big file gives its most interesting ones; a filter or a range reaches the rest.",
	}, listStrings)
}

func listStrings(ctx context.Context, file *tools.File, args stringsArgs) (out stringsOutput, err error) {
	var ranked *ranking
	if args == (stringsArgs{}) {
		found, err := surveyOf(ctx, file)
		if err != nil {
			return out, err
		}
		ranked, out.Traits = found.strings, found.largeProgram(file)
	} else if ranked, err = rankStrings(ctx, file, args); err != nil {
		return out, err
	}
	out.Total, out.Strings = ranked.total, append([]foundString{}, ranked.best()...)
	out.Summary = fmt.Sprintf("%s, %d of them UTF-16", plural.Count(out.Total, "string"), ranked.wide)
	if ranked.floor >= 0 || len(out.Strings) < len(ranked.kept) {
		out.Summary += fmt.Sprintf("; the %d most interesting are listed, and a filter or a range reaches the rest.", len(out.Strings))
	} else {
		out.Summary += "; each distinct one is listed."
	}
	highlight := detect.Trait{ID: "strings.highlights"}
	for _, s := range out.Strings[:min(len(out.Strings), highlights)] {
		if s.score > 0 && s.Length == 0 {
			highlight.Values = append(highlight.Values, printable.Clip(strings.TrimSpace(s.Text), highlightBytes))
		}
	}
	if highlight.Values != nil && args == (stringsArgs{}) {
		out.Traits = append(out.Traits, highlight)
	}
	slices.SortStableFunc(out.Strings, func(a, b foundString) int { return cmp.Compare(a.Offset, b.Offset) })
	return out, nil
}

func rankStrings(ctx context.Context, file *tools.File, args stringsArgs) (*ranking, error) {
	if args.MinLength != 0 && args.MinLength < stringscan.MinLength {
		return nil, tools.BadArgs("min_length is at least %d; search_bytes finds shorter text", stringscan.MinLength)
	}
	if len(args.Filter) > maxFilterBytes {
		return nil, tools.BadArgs("the filter has at most %d bytes", maxFilterBytes)
	}
	start, end, err := within(file, args.Offset, args.Length, file.Size)
	if err != nil {
		return nil, err
	}
	ranked := newRanking(file.Vocabulary(), args.MinLength, args.Filter)
	return ranked, eachString(ctx, file, start, end, ranked.add)
}
