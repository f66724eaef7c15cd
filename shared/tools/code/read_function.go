package code

import (
	"cmp"
	"context"
	"fmt"

	"tribunal/shared/code/image"
	"tribunal/shared/code/listing"
	"tribunal/shared/text/plural"
	"tribunal/shared/tools"
)

const linesPerPage = 160

type readArgs struct {
	Function reference `json:"function" jsonschema:"an address in it (0x1a40), or its name"`
	Page     int       `json:"page,omitempty" jsonschema:"from 1, for a long function"`
}

type readOutput struct {
	tools.Facts
	Function string `json:"function"`
	Name     string `json:"name"`
	functionLinks
	Pages int      `json:"pages"`
	Lines []string `json:"lines"`
}

func readFunction() tools.Tool {
	return tools.New(tools.Spec{
		Name: "read_function", Version: "3", FileTypes: programTypes,
		Description: "One function's disassembly, annotated with callees (imported or resolved), hashes, strings, switch cases and known call arguments.",
	}, withIL(runReadFunction, (*assembly).readFunction, mergeListings))
}

func runReadFunction(_ context.Context, file *tools.File, args readArgs) (readOutput, error) {
	r, err := loadRecovered(file, loadProgram)
	if err != nil {
		return readOutput{}, err
	}
	f, err := args.Function.requiredFunction(r.Program)
	if err != nil && r.UnreadBytes > 0 {
		if r, err = loadRecovered(file, loadWholeProgram); err == nil {
			f, err = args.Function.requiredFunction(r.Program)
		}
	}
	if err != nil {
		return readOutput{}, err
	}
	out, page := readOutput{Function: image.Hex(f.Start), Name: r.Name(f), functionLinks: r.links(r.Read(f))}, cmp.Or(args.Page, 1)
	lines, total := listing.Writer{Program: r.Program, Hashes: r.hashes, Strings: r.strings, Trace: r.trace}.Lines(f, (page-1)*linesPerPage, linesPerPage)
	out.Lines, out.Pages = lines, max(1, (total+linesPerPage-1)/linesPerPage)
	if page < 1 || page > out.Pages {
		return out, tools.BadArgs("page must be from 1 to %d", out.Pages)
	}
	out.Summary = fmt.Sprintf("The function at %s has %s.", out.Function, plural.Count(total, "instruction"))
	if out.Pages > 1 {
		out.Summary += fmt.Sprintf(" This is page %d of %d.", page, out.Pages)
	}
	return out, nil
}
