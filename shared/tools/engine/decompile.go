package engine

import (
	"context"
	"fmt"
	"strings"
	"time"

	"tribunal/shared/code/image"
	"tribunal/shared/text/plural"
	"tribunal/shared/text/printable"
	"tribunal/shared/tools"
	"tribunal/shared/tools/code"
	"tribunal/shared/tools/engine/python"
	"tribunal/shared/tools/mcpclient"
)

const (
	decompileTimeout = 3 * time.Minute
	maxSourceBytes   = 256 << 10
)

// DecompileArgs are the arguments of decompile_function.
type DecompileArgs struct {
	Function string `json:"function" jsonschema:"an address in the function, or its name"`
}

// DecompileOutput is the output of decompile_function.
type DecompileOutput struct {
	tools.Facts
	// Function is where the function starts: an RVA in a PE.
	Function string `json:"function"`
	Code     string `json:"code"`
}

func decompileFunction(h host) tools.Tool {
	tool := tools.New(tools.Spec{
		Name: mcpclient.Decompile, Version: "1", FileTypes: []string{"pe", "elf", "macho"},
		Description: "One function as C-like pseudocode. Slower than read_function, and a decompiler can be wrong.",
	}, func(ctx context.Context, file *tools.File, args DecompileArgs) (DecompileOutput, error) {
		provider, err := decompiler(h, file)
		if err != nil {
			return DecompileOutput{}, err
		}
		start, base, err := code.FindFunction(file, args.Function)
		if err != nil {
			return DecompileOutput{}, err
		}
		out, by := DecompileOutput{}, "angr"
		if provider != nil {
			by = "The tool server " + provider.Server()
			out.Code, err = decompileBy(ctx, provider, file, start, base)
		} else {
			out, err = ask[DecompileOutput](ctx, h, file, job{engine: python.Decompiler, tool: mcpclient.Decompile, timeout: decompileTimeout, address: start})
		}
		out.Function, out.Code = image.Hex(start), printable.Clip(strings.TrimSpace(out.Code), maxSourceBytes)
		out.Summary = fmt.Sprintf("%s decompiles the function at %s to %s.", by, out.Function, plural.Count(strings.Count(out.Code, "\n")+1, "line"))
		return out, err
	})
	tool.Ready = func(home string) error {
		_, err := decompiler(h, &tools.File{Inputs: tools.Inputs{Home: home}})
		return err
	}
	return tool
}

// decompiler returns the tool server that decompiles, or nil if the host's own engine does.
func decompiler(h host, file *tools.File) (*mcpclient.Binding, error) {
	provider, err := mcpclient.Provider(file.Home, mcpclient.Decompile)
	if err == nil && provider == nil {
		err = h.ready(file, python.Decompiler)
	}
	return provider, err
}

func decompileBy(ctx context.Context, provider *mcpclient.Binding, file *tools.File, start, base uint64) (string, error) {
	answer, err := provider.Call(ctx, file, nil, map[string]string{"function": image.Hex(start), "address": image.Hex(base + start)})
	switch {
	case err != nil:
		return "", err
	case answer.IsError:
		return "", provider.Refusal(answer)
	case strings.TrimSpace(answer.Text) == "":
		return "", tools.Failed(fmt.Sprintf("the tool server %s returned no code", provider.Server()), "")
	}
	return answer.Text, nil
}
