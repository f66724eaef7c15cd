package dotnet_test

import (
	"bytes"
	"slices"
	"testing"

	"tribunal/shared/formats/dotnet"
	"tribunal/shared/formats/dotnet/dotnettest"
	"tribunal/shared/formats/pe"
)

func TestAListingResolvesNamesAndStrings(t *testing.T) {
	module := dotnettest.Module(t, dotnettest.Program("fed", dotnettest.MainIL, dotnettest.DecodeIL))
	body, err := module.Body(module.Entry)
	var lines []string
	for i := range body.Code {
		lines = append(lines, module.Format(&body.Code[i], 2))
	}
	want := []string{`IL_0000: ldstr "ab"… (3 characters)`, "IL_0005: ldc.i4.7", "IL_0006: call string Program::Decode(string, int32)",
		"IL_000b: call object System.Diagnostics.Process::Start(string)", "IL_0010: pop", "IL_0011: ret"}
	if err != nil || !slices.Equal(lines, want) {
		t.Errorf("got %q, %v", lines, err)
	}
}

func TestABodyIsKeptUpToItsFault(t *testing.T) {
	for _, code := range []string{"\x00\xa6", "\x00\x20\x01", "\x00\x45\xff\xff\xff\xff"} {
		module := dotnettest.Module(t, dotnettest.Program("", code, ""))
		if body, err := module.Body(module.Entry); err == nil || len(body.Code) != 1 {
			t.Errorf("% x gave %d instructions and %v", code, len(body.Code), err)
		}
	}
}

func FuzzCode(f *testing.F) {
	f.Add(dotnettest.Program("some text", dotnettest.MainIL, dotnettest.DecodeIL))
	f.Fuzz(func(_ *testing.T, data []byte) {
		file, err := pe.Read(bytes.NewReader(data), int64(len(data)))
		if err != nil {
			return
		}
		assembly, err := dotnet.Read(file)
		if err != nil {
			return
		}
		module := assembly.Code()
		for _, method := range module.Methods {
			body, _ := module.Body(method)
			for i := range body.Code {
				module.Format(&body.Code[i], 100)
			}
		}
	})
}

func FuzzResourceSet(f *testing.F) {
	f.Add(dotnettest.ResourceSet("rates", []byte("some bytes")))
	f.Fuzz(func(t *testing.T, data []byte) {
		set, err := dotnet.ReadResourceSet(data)
		if err != nil {
			return
		}
		for _, e := range set.Entries {
			if e.Value.Offset < e.Frame.Offset || e.Value.End() > e.Frame.End() || e.Frame.End() > int64(len(data)) {
				t.Errorf("%+v is not within %d bytes", e, len(data))
			}
		}
	})
}
