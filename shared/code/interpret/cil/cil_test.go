package cil

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"tribunal/shared/code/effect"
	"tribunal/shared/code/interpret"
	"tribunal/shared/code/managed"
	"tribunal/shared/coverage"
	"tribunal/shared/formats/dotnet"
	"tribunal/shared/formats/dotnet/dotnettest"
	"tribunal/shared/formats/pe"
)

const marker = "https://marker.example.com/il"

var smallLimits = interpret.Limits{Steps: 200_000, Memory: 16 << 20, Depth: 100}

func interpreted(t testing.TB, program []byte) *Result {
	t.Helper()
	result := Interpret(managed.Build(dotnettest.Module(t, program)), int64(len(program)))
	if result.Fault != nil {
		t.Error(result.Fault)
	}
	return result
}

func TestADecodedStringHasItsPlaceAndItsEffect(t *testing.T) {
	got := interpreted(t, dotnettest.Program(marker, dotnettest.MainIL, dotnettest.DecodeIL))
	if len(got.Decoded) != 1 || got.Decoded[0].Text != marker || got.Decoded[0].Method != 0x06000001 || got.Decoded[0].Offset != 6 || got.Decoded[0].Scheme.String() != "xor" {
		t.Errorf("decoded: %+v", got.Decoded)
	}
	if len(got.Effects) != 1 || got.Effects[0].Kind != effect.Runs || got.Effects[0].Target != marker || got.Effects[0].Where != "0x6000001" {
		t.Errorf("effects: %+v", got.Effects)
	}
}

func TestACallThatNoPathReachesIsStillDecoded(t *testing.T) {
	if got := interpreted(t, dotnettest.Program(marker, "\x2a"+dotnettest.MainIL, dotnettest.DecodeIL)); !slices.Equal(got.Texts, []string{marker}) {
		t.Errorf("%q", got.Texts)
	}
}

func TestAnUnknownKeyGivesNoText(t *testing.T) {
	const keyFromAProcess = "\x14\x28\x03\x00\x00\x0a\x10\x01"
	if got := interpreted(t, dotnettest.Program(marker, dotnettest.MainIL, keyFromAProcess+dotnettest.DecodeIL)); len(got.Texts) > 0 {
		t.Errorf("%q", got.Texts)
	}
}

func TestRunawaysEndAsAGap(t *testing.T) {
	for limit, code := range map[string]string{
		"steps":  "\x2b\xfe",
		"depth":  "\x28\x01\x00\x00\x06\x2a",
		"memory": "\x20\xff\xff\xff\x7f\x8d\x01\x00\x00\x01\x26\x2a",
	} {
		got := interpretWithin(managed.Build(dotnettest.Module(t, dotnettest.Program(marker, code+dotnettest.MainIL, dotnettest.DecodeIL))), smallLimits)
		if len(got.Unread) != 1 || got.Unread[0].Cause != coverage.Limit || !strings.Contains(got.Unread[0].Detail, limit) || !slices.Contains(got.Texts, marker) {
			t.Errorf("%s: %+v, %q", limit, got.Unread, got.Texts)
		}
	}
}

func FuzzInterpret(f *testing.F) {
	f.Add(dotnettest.Program(marker, dotnettest.MainIL, dotnettest.DecodeIL))
	f.Fuzz(func(t *testing.T, data []byte) {
		if fault := faultIn(data); fault != nil {
			t.Error(fault)
		}
	})
}

func faultIn(data []byte) error {
	file, err := pe.Read(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return nil
	}
	assembly, err := dotnet.Read(file)
	if err != nil {
		return nil
	}
	return interpretWithin(managed.Build(assembly.Code()), smallLimits).Fault
}
