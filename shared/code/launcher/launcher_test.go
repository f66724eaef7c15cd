package launcher

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"howett.net/plist"

	"tribunal/shared/text"
)

func wideHex(s string) string {
	digits := strings.ReplaceAll(fmt.Sprintf("% x", text.UTF16LE.Encode(s+"\x00")), " ", ",")
	return digits[:12] + "\\\n  " + digits[12:]
}

var cases = map[string][]string{
	"screen mode id:i:2\nFull Address:s:desk.example.org:3389\nalternate shell:s:notepad": {"sends desk.example.org:3389", "runs notepad"},
	"Windows Registry Editor Version 5.00\n\n[HKEY_CURRENT_USER\\A]\n\"b\\\"\"=\"c:\\\\d\"\n@=hex(2):" + wideHex("cmd /c echo") + "\n\"n\"=dword:0000000a\n\"e\"=-\n[-HKEY_USERS\\F]": {
		`sets HKEY_CURRENT_USER\A\b" c:\d`, `sets HKEY_CURRENT_USER\A\ cmd /c echo`, `sets HKEY_CURRENT_USER\A\n 10`, `deletes HKEY_CURRENT_USER\A\e`, `deletes HKEY_USERS\F`,
	},
	"; set-up\n[Version]\nSignature=$Chicago$\n[DefaultInstall]\nRunPreSetupCommands=Go\nUnRegisterOCXs=Un\nAddReg=R\n[go]\n%a% /c \\\n echo\n[Un]\n%11%\\scrobj.dll,NI,%b%\n" +
		"[R]\nHKCU,Key,Name,,\"x, y\" ; note\n[Strings]\na=cmd\nB=\"https://example.org/a.sct\"": {
		"runs cmd /c echo", `loads %11%\scrobj.dll`, "loads https://example.org/a.sct", `sets HKCU\Key\Name x, y`,
	},
	"[AutoRun]\nOpen=setup.exe /s":                                            {"runs setup.exe /s"},
	"[Shell]\nCommand=2\nIconFile=\\\\example.org\\a.ico":                     {`fetches \\example.org\a.ico`},
	"[{000214A0}]\n[InternetShortcut]\nURL=https://example.org/":              {"fetches https://example.org/"},
	"#!/usr/bin/env xdg-open\n[Desktop Entry]\nExec = sh\\s-c \"echo 100%%\"": {`runs sh -c "echo 100%"`},
	"[Unit]\n[Service]\nExecStart=-/bin/echo \\\n a":                          {"runs /bin/echo a"},
	`<?xml version="1.0" encoding="UTF-16"?><MMC_ConsoleFile><Task Type="CommandLine" Command="cmd.exe"><CommandLine Params="/c &#101;cho"/></Task>` +
		`<String>Console Root</String><String>%3Cms%3Ascript%3E</String><String>https://example.org/p</String></MMC_ConsoleFile>`: {
		"runs cmd.exe /c echo", "evaluates <ms:script>", "fetches https://example.org/p",
	},
	`<PCSettings><DeepLink>%windir%\cmd.exe /c echo</DeepLink></PCSettings>`: {`runs %windir%\cmd.exe /c echo`},
	`<Task xmlns="http://schemas.microsoft.com/windows/2004/02/mit/task"><Exec><Arguments>a</Arguments><Command>C:\My Tools\b.exe</Command></Exec></Task>`: {
		`runs "C:\My Tools\b.exe" a`,
	},
	`<assembly xmlns="urn:schemas-microsoft-com:asm.v2"><deployment><deploymentProvider codebase="https://example.org/a.application"/></deployment></assembly>`: {
		"loads https://example.org/a.application",
	},
	"https://example.org/A.application#A.application, Culture=neutral, PublicKeyToken=0":          {"loads https://example.org/A.application"},
	`<jnlp codebase="https://example.org/lib/"><resources><jar href="a.jar"/></resources></jnlp>`: {"loads https://example.org/lib/a.jar"},
	`<libraryDescription><simpleLocation><url>\\example.org\s</url></simpleLocation>`:             {`loads \\example.org\s`},
	`<plist><dict><key>Label</key><true/><key>ProgramArguments</key><array><string>sh</string>` +
		`<string>-c</string><string>echo 'a'</string></array></dict></plist>`: {`runs sh -c 'echo '\''a'\'''`},
}

func effectsOf(source string) (list []string) {
	if found, ok := Read(source); ok {
		for _, e := range found.Effects {
			list = append(list, strings.Join(append([]string{string(e.Kind), e.Target}, e.Arguments...), " "))
		}
	}
	return list
}

func TestEachLauncherSaysWhatItDoesHoweverItIsSaved(t *testing.T) {
	for source, want := range cases {
		for _, saved := range []string{source, "\ufeff\r\n" + strings.ReplaceAll(source, "\n", "\r\n") + "\r\n"} {
			if got := effectsOf(saved); !slices.Equal(got, want) {
				t.Errorf("%.40q: %q, want %q", saved, got, want)
			}
		}
	}
}

func TestARemoteDesktopSaysWhatItShares(t *testing.T) {
	found, _ := Read("full address:s:example.org\ndrivestoredirect:s:*\nredirectclipboard:i:0\nredirectdrives:i:1\naudiocapturemode:i:1")
	if !slices.Equal(found.Shares, []string{"drives", "microphone"}) {
		t.Errorf("%q", found.Shares)
	}
}

func TestABinaryJobReadsAsItsText(t *testing.T) {
	data, err := plist.Marshal(map[string]any{"Program": "/bin/echo", "ProgramArguments": []string{"name", "a"}, "Nice": 1}, plist.BinaryFormat)
	if err != nil {
		t.Fatal(err)
	}
	written, _ := JobAsText(data)
	if got := effectsOf(string(written)); !slices.Equal(got, []string{"runs /bin/echo a"}) {
		t.Errorf("%q", got)
	}
}

func TestOtherSettingsAreNoLauncher(t *testing.T) {
	for _, source := range []string{
		"[version]\nnumber=1\n[service]\nport=80", "Set the full address:s: field.", "<plist><dict><key>Programs</key><true/></dict></plist>",
		`<deployment name="a"/>`, "https://example.org/#a",
	} {
		if found, ok := Read(source); ok {
			t.Errorf("%q is %s", source, found.Kind)
		}
	}
}

func FuzzRead(f *testing.F) {
	for source := range cases {
		f.Add(source)
	}
	f.Fuzz(func(t *testing.T, source string) {
		JobAsText([]byte(source))
		if found, ok := Read(source); ok && len(found.Effects) > maxEffects {
			t.Error("more effects than the limit")
		}
	})
}
