package filetype

import (
	"strings"
	"testing"
)

func TestLinesOfCommandsAreAScript(t *testing.T) {
	for content, want := range map[string]string{
		"whoami\nhostname":                           "shell unknown",
		"tasklist":                                   "batch windows",
		`"C:\Program Files\A\a.exe" /run`:            "batch windows",
		"# users\ndscl . list /Users":                "shell macos",
		"A=1 lsof -i":                                "shell linux",
		"net user\nGet-LocalUser":                    "powershell windows",
		"cat > /etc/a <<E\nsome words\nand more\nE":  "shell linux",
		`ni C:\a\b.txt -Force`:                       "powershell windows",
		"tasklist | Out-File a.txt":                  "powershell windows",
		"start a.exe -Verb RunAs":                    "powershell windows",
		"start powershell -WindowStyle Hidden":       "batch windows",
		"TZ=UTC /opt/a/run":                          "shell linux",
		"logsave a.log /bin/sh":                      "shell linux",
		"bash -c /mnt/c/a.exe":                       "shell unknown",
		"(lambda a: getattr(a, 'b'))(1)":             "python unknown",
		"scripts here need /bin/sh":                  "text unknown",
		"ac power only":                              "text unknown",
		"find the keys\ncall me":                     "text unknown",
		"curl is a tool for transfers.":              "text unknown",
		"/usr/bin/curl\n/usr/share/doc/curl":         "text unknown",
		"Notes\nwhat we ran\nls -l\nand what it did": "text unknown",
	} {
		if id := Identify(strings.NewReader(content), int64(len(content))); id.FileType+" "+id.Platform != want {
			t.Errorf("%q is %s for %s, want %s", content, id.FileType, id.Platform, want)
		}
	}
}
