package marshal_test

import (
	"math/big"
	"reflect"
	"strings"
	"testing"

	"tribunal/shared/coverage"
	"tribunal/shared/formats/marshal"
	"tribunal/specimens/installers"
)

func TestValues(t *testing.T) {
	for data, want := range map[string]any{
		"i\xfe\xff\xff\xff":                                           int64(-2),
		"l\xfe\xff\xff\xff\x01\x00\x01\x00":                           int64(-(1<<15 + 1)),
		"l\x06\x00\x00\x00" + strings.Repeat("\x00", 10) + "\x01\x00": new(big.Int).Lsh(big.NewInt(1), 75),
		"g\x00\x00\x00\x00\x00\x00\xf8\x3f":                           1.5,
		")\x03\xfa\x01ar\x00\x00\x00\x00N":                            marshal.Tuple{"a", "a", nil},
		"{Ts\x01\x00\x00\x00b0":                                       marshal.Dict{true, []byte("b")},
		"\xdb\x01\x00\x00\x00r\x00\x00\x00\x00":                       marshal.List{nil}, // it holds itself
	} {
		got, size, err := marshal.Load([]byte(data + "rest"))
		if err != nil || size != len(data) || !reflect.DeepEqual(got, want) {
			t.Errorf("%q: %#v of %d bytes, %v", data, got, size, err)
		}
	}
	for _, data := range []string{"", "(\xff\xff\xff\xff", "r\x00\x00\x00\x00", "?", strings.Repeat(")\x01", 1000), "{N"} {
		if _, _, err := marshal.Load([]byte(data)); err == nil {
			t.Errorf("%.20q was accepted", data)
		}
	}
}

func TestOutline(t *testing.T) {
	data := []byte(installers.Compiled(installers.Code("print", "it's\x00")))
	module, end, err := marshal.ReadCompiled(data)
	if err != nil || end != len(data) {
		t.Fatal(end, err)
	}
	if source, unread := marshal.Outline(module); source != `return print(b'it\'s\x00')`+"\n" || unread != nil {
		t.Errorf("%q, %v", source, unread)
	}
	module.Version = 309 + 11
	if source, unread := marshal.Outline(module); !strings.Contains(source, "print\nb'it") || len(unread) != 1 || unread[0].Cause != coverage.Unsupported {
		t.Errorf("of an unknown version: %q, %v", source, unread)
	}
}

func TestAConstantThatDoublesItselfMeetsTheLimit(t *testing.T) {
	constant := marshal.Tuple{"rates"}
	for range 60 {
		constant = marshal.Tuple{constant, constant}
	}
	if _, unread := marshal.Outline(&marshal.Code{Version: 311, Constants: constant}); len(unread) != 1 || unread[0].Cause != coverage.Limit {
		t.Error(unread)
	}
}

func FuzzOutline(f *testing.F) {
	f.Add([]byte(installers.Code("print", "rates")), []byte("d\x00d\x00\x17\x00\x04\x00\x83\x02"), uint8(9))
	f.Fuzz(func(_ *testing.T, data, bytecode []byte, minor uint8) {
		value, _, _ := marshal.Load(data)
		if code, ok := value.(*marshal.Code); ok {
			marshal.Outline(code)
			code.Bytecode, code.Version = bytecode, marshal.Version(300+int(minor%15))
			if minor%15 == 0 {
				code.Version = 207
			}
			marshal.Outline(code)
		}
	})
}
