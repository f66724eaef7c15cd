package text

import "testing"

func TestNamedCharsets(t *testing.T) {
	for _, c := range []struct{ data, charset, want string }{
		{"\xf1\xf7\xe5\xf2", CodePage(1251), "счет"},
		{"\x97\\\x92\xe8", CodePage(932), "予定"},
		{"\xb1", CodePage(28592), "ą"},
		{"\x88\x89", CodePage(37), "hi"},
		{"Hi Mom -+Jjo--! 1 +- 1 +AGgAdA-tp", " UTF-7", "Hi Mom -☺-! 1 + 1 http"},
	} {
		if got, known := InCharset([]byte(c.data), c.charset); got != c.want || !known {
			t.Errorf("%s: %q, want %q", c.charset, got, c.want)
		}
	}
	for _, charset := range []string{"", "no such set", CodePage(0), "iso-2022-kr"} {
		if got, known := InCharset([]byte("plain"), charset); known && got != "plain" {
			t.Errorf("%q turns plain text into %q", charset, got)
		}
	}
}
