package code

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"tribunal/shared/code/image"
	"tribunal/shared/tools"
)

type runner[Args, Output any] = func(context.Context, *tools.File, Args) (Output, error)

// withIL makes a tool for machine code answer for .NET too. Of a program that has both, merge joins the two answers.
func withIL[Args, Output any](native runner[Args, Output], il func(*assembly, Args) (Output, error), merge func(il, native Output) Output) runner[Args, Output] {
	return func(ctx context.Context, file *tools.File, args Args) (Output, error) {
		a := loadAssembly(file)
		if a == nil {
			return native(ctx, file, args)
		}
		ofIL, errOfIL := il(a, args)
		if !hasMachineCode(file) {
			return ofIL, errOfIL
		}
		ofNative, err := native(ctx, file, args)
		if errOfIL != nil {
			return ofNative, err
		}
		if refusal, isRefusal := errors.AsType[*tools.Error](err); isRefusal && refusal.Status != tools.StatusFailed {
			return ofIL, nil
		}
		return merge(ofIL, ofNative), err
	}
}

func hasMachineCode(file *tools.File) bool {
	_, err := loadImage(file)
	return !errors.Is(err, image.ErrNoCode)
}

func mergeFacts(il, native tools.Facts) tools.Facts {
	il.Summary = "IL: " + il.Summary + " Machine code: " + native.Summary
	il.Traits, il.Indicators = slices.Concat(il.Traits, native.Traits), slices.Concat(il.Indicators, native.Indicators)
	il.Miss(native.Gaps...)
	return il
}

func mergeIndexes(il, native indexOutput) indexOutput {
	il.Facts, il.Functions = mergeFacts(il.Facts, native.Facts), slices.Concat(il.Functions, native.Functions)
	il.Arch, il.Total, il.Pages = il.Arch+"+"+native.Arch, il.Total+native.Total, max(il.Pages, native.Pages)
	il.Entry, il.Main = cmp.Or(il.Entry, native.Entry), cmp.Or(il.Main, native.Main)
	return il
}

// mergeListings prefers the method, since a sweep for machine code may take its IL for a function.
func mergeListings(il, _ readOutput) readOutput { return il }

func mergeXrefs(il, native xrefsOutput) xrefsOutput {
	il.Facts, il.References = mergeFacts(il.Facts, native.Facts), slices.Concat(il.References, native.References)
	return il
}

func mergePaths(il, native pathOutput) pathOutput {
	if native.Reaches && !il.Reaches {
		return native
	}
	return il
}

func mergeStrings(il, native stringsOutput) stringsOutput {
	il.Facts, il.Strings = mergeFacts(il.Facts, native.Facts), slices.Concat(il.Strings, native.Strings)
	return il
}
