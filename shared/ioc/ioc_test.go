package ioc

import (
	"strings"
	"testing"
)

func describe(text string) string {
	var found []string
	for _, s := range Find(text) {
		found = append(found, strings.TrimSuffix(s.Type+" "+s.Value+" ~"+s.Noise, " ~"))
	}
	return strings.Join(found, "; ")
}

var findings = map[string]string{
	"see (http://a.test/x?y=1).":                    "url http://a.test/x?y=1",
	"hxxps[://]a[.]example[.]com/x and b(dot)test":  "url https://a.example.com/x; domain b.test",
	`"http:\/\/192.0.2.1:8080\/x"`:                  "url http://192.0.2.1:8080/x",
	"errorhttp://a.test/xhttps://b.test/":           "url http://a.test/x; url https://b.test/",
	"http://[2001:db8::1]:80/x 2001:DB8::2":         "url http://[2001:db8::1]:80/x; ipv6 2001:db8::2",
	"C2.Example.com, 203.0.113.7 and 203.0.113.7":   "domain c2.example.com; ipv4 203.0.113.7",
	"write to a+b[@]c.invalid.":                     "email a+b@c.invalid",
	"update[.]zip":                                  "domain update.zip",
	"md5: " + strings.Repeat("ab", 16):              "md5 " + strings.Repeat("ab", 16),
	`copy C:\Users\Public\My Files\x.exe now`:       `file_path C:\Users\Public\My Files\x.exe`,
	`"%APPDATA%\\x.exe" /tmp/.x /usr/tmp/y`:         `file_path %APPDATA%\\x.exe; file_path /tmp/.x`,
	`HKCU\Software\X\CurrentVersion\Run Global\M-1`: `registry_key HKCU\Software\X\CurrentVersion\Run; mutex Global\M-1`,
	"kernel32.dll http://%s/x 1.3.6.1.5.5.7 a::b":   "",

	"http://www.w3.org/2000/svg":                   "url http://www.w3.org/2000/svg ~xml schema",
	"http://www.apache.org/licenses/LICENSE-2.0":   "url http://www.apache.org/licenses/LICENSE-2.0 ~licence address",
	"http://ocsp.digicert.com0A":                   "url http://ocsp.digicert.com ~certificate endpoint",
	"http://ca.example.com/root.crl0":              "url http://ca.example.com/root.crl ~certificate endpoint",
	"http://timestamp.example.com":                 "url http://timestamp.example.com ~certificate endpoint",
	"http://ocsp.example.com/x.exe":                "url http://ocsp.example.com/x.exe",
	"certutil -urlcache http://a.test/x.crt":       "url http://a.test/x.crt",
	`version="6.0.0.0" Version=14.28.29.10`:        "ipv4 6.0.0.0 ~version number; ipv4 14.28.29.10 ~version number",
	"2.5.29.15 10.1.2.3":                           "ipv4 2.5.29.15 ~object identifier; ipv4 10.1.2.3 ~private address",
	"golang.org/x/net com.android.app":             "domain golang.org ~package path; domain com.android.app ~package path",
	"chcp.com 437":                                 "domain chcp.com ~file name",
	"System.IO re.test(x) setup.py":                "domain system.io ~symbol name; domain re.test ~symbol name; domain setup.py ~file name",
	"https://update.microsoft.com/x ctldl.gnu.org": "url https://update.microsoft.com/x ~well-known infrastructure; domain ctldl.gnu.org ~well-known infrastructure",
}

func TestFind(t *testing.T) {
	for text, want := range findings {
		if got := describe(text); got != want {
			t.Errorf("%s\n got %s\nwant %s", text, got, want)
		}
	}
}

func TestDefangText(t *testing.T) {
	for prose, want := range map[string]string{
		"It fetches http://a.example.com/x.exe.":     "It fetches hxxp://a[.]example[.]com/x.exe.",
		"https://a.test/?u=ftp://b.test/":            "hxxps://a[.]test/?u=ftp[://]b[.]test/",
		"a.b@c.test, 192.0.2.1:80, 2001:db8::1":      "a[.]b[@]c[.]test, 192[.]0[.]2[.]1:80, 2001[:]db8[:][:]1",
		"www.google.com and Mail.Example.COM":        "www[.]google[.]com and Mail[.]Example[.]COM",
		"half a[.]example.com":                       "half a[.]example[.]com",
		"kernel32.dll, run.sh, System.IO, T1059.001": "kernel32.dll, run.sh, System.IO, T1059.001",
		"version 1.2.3.4 e.g. command.download":      "version 1.2.3.4 e.g. command.download",
	} {
		if got := DefangText(prose); got != want || DefangText(got) != got {
			t.Errorf("got %s, then %s; want %s", got, DefangText(got), want)
		}
	}
}

func TestClassifyUndoesDefang(t *testing.T) {
	for _, want := range []Indicator{
		{URL, "https://u@a.test:8/x.php?u=http://b.test"}, {URL, "tcp://192.0.2.1:1"}, {Domain, "a.example"}, {IPv4, "192.0.2.1"}, {IPv6, "2001:db8::1"},
		{Email, "a@b.test"}, {SHA1, strings.Repeat("a1", 20)}, {FilePath, `C:\x y\z.exe`}, {FilePath, "/tmp/x"}, {RegistryKey, `HKLM\Software\X`}, {Mutex, `Global\x`},
	} {
		if got, ok := Classify(Defang(want)); !ok || got != want {
			t.Errorf("%s: got %v, want %v", Defang(want), got, want)
		}
	}
	for _, value := range []string{"", "hello", "kernel32.dll", "999.1.1.1", "a b.test"} {
		if got, ok := Classify(value); ok {
			t.Errorf("%q: got %v", value, got)
		}
	}
}

func TestValidRefusesTheWrongForm(t *testing.T) {
	for _, bad := range []Indicator{
		{URL, "a.test/x"}, {URL, "hxxp://a.test"}, {URL, "http://a[.]test"}, {Domain, "192.0.2.1"}, {Domain, "a.test/x"}, {Domain, "x.dll"}, {IPv4, "2001:db8::1"},
		{IPv4, "192.0.2.1:80"}, {Email, "a.test"}, {MD5, strings.Repeat("a", 40)}, {RegistryKey, "Run"}, {Mutex, "a\nb"}, {"host", "a.test"},
	} {
		if Valid(bad) == nil {
			t.Errorf("%v passed", bad)
		}
	}
}

func TestInfrastructure(t *testing.T) {
	for value, want := range map[string]bool{
		"127.0.0.1": true, "http://192.168.1.1/x": true, "8.8.8.8": true, "github.com": true, "https://github.com/": true, "https://www.microsoft.com/x": true,
		"s3.amazonaws.com": true, "example.s3.amazonaws.com": false, "https://raw.githubusercontent.com/example/x": false, "https://drive.google.com/uc?id=x": false,
		"https://www.google.com/url?q=http://a.test": false, "microsoft.com.a.test": false, "http://microsoft.com@a.test/": false, "198.51.100.1": false, "example.com": false,
	} {
		indicator, ok := Classify(value)
		if got := Infrastructure(indicator); !ok || got != "" != want {
			t.Errorf("%s: got %q", value, got)
		}
	}
}

func TestACommentOrALabelMarksAVendorsAddress(t *testing.T) {
	for text, want := range map[string]Role{
		"x\n  # see https://a.test/": Vendor, `"homepage": "https://a.test/"`: Vendor, "<projectUrl>https://a.test/": Vendor, "Maintainer: <a@b.test>": Vendor,
		"/* x */ get('https://a.test/')": "", "* * * * * curl https://a.test/": "", `$url = "https://a.test/"`: "", "# https://a.test/\ncurl https://a.test/": "",
	} {
		if found := Find(text); len(found) != 1 || found[0].Role != want {
			t.Errorf("%q: %+v", text, found)
		}
	}
}

func TestUseOverrulesACommentAndNothingOverrulesTheRecipient(t *testing.T) {
	used := Sighting{Role: DownloadSource, Basis: UsedByCode}
	for role, want := range map[Role]Role{Vendor: DownloadSource, Recipient: Recipient, Decoy: Decoy, "": DownloadSource} {
		held := Sighting{Role: role}
		if got := used.With(held); got.Role != want || got.Basis != UsedByCode || held.With(used) != got {
			t.Errorf("%s: %+v", role, got)
		}
	}
}

func FuzzFind(f *testing.F) {
	for text := range findings {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, s := range Find(text) {
			if err := Valid(s.Indicator); err != nil {
				t.Errorf("found %q: %v", s.Value, err)
			}
		}
		if once := DefangText(text); DefangText(once) != once {
			t.Errorf("%q became %q", once, DefangText(once))
		}
		Classify(text)
	})
}
