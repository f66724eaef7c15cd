package main

import (
	"flag"
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/spf13/cobra"
)

var updateSurface = flag.Bool("update", false, "rewrite docs/commands.md")

// The page is the promise to programs that call Tribunal, so a change to it must show in review.
func TestTheCommandLinesSurface(t *testing.T) {
	const path = "../../docs/commands.md"
	var page strings.Builder
	page.WriteString("# Commands\n\nThis page is generated from the source by `make docs`. Results go to standard output and progress to standard error.\n" +
		"Flags may follow arguments. Wrong usage exits 2. `tribunal completion bash|zsh|fish|powershell` prints shell completion.\n")
	var describe func(*cobra.Command)
	describe = func(parent *cobra.Command) {
		for _, command := range parent.Commands() {
			if command.Example == "" && !command.HasSubCommands() {
				t.Errorf("%s has no example", command.CommandPath())
			}
			fmt.Fprintf(&page, "\n## %s\n\n%s.\n\n```\n%s\n%s```\n", strings.TrimPrefix(command.CommandPath(), "tribunal "), command.Short, command.UseLine(), command.LocalFlags().FlagUsages())
			describe(command)
		}
	}
	describe(rootCommand(&app{}))
	if *updateSurface {
		if err := os.WriteFile(path, []byte(page.String()), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if written, _ := os.ReadFile(path); string(written) != page.String() {
		t.Error("docs/commands.md is behind the source; run `make docs`")
	}
}

func TestCompletionOffersToolsAndTeams(t *testing.T) {
	freshHome(t)
	cli(t, "completion", "bash").expect(t, 0, "__start_tribunal")
	cli(t, "__complete", "tool", "pe_").expect(t, 0, "pe_info")
	cli(t, "__complete", "analyze", "file", "--team", "").expect(t, 0, "deep_static")
}

func TestEveryExampleNamesRealCommandsAndFlags(t *testing.T) {
	var check func(*cobra.Command)
	check = func(owner *cobra.Command) {
		for line := range strings.Lines(owner.Example) {
			_, line, _ = strings.Cut(line, "tribunal ")
			line, _, _ = strings.Cut(line, " | ")
			line, _, _ = strings.Cut(line, " > ")
			command, args, err := rootCommand(&app{}).Find(regexp.MustCompile(`"[^"]*"|\S+`).FindAllString(line, -1))
			if err == nil {
				err = command.ParseFlags(args)
			}
			if err == nil {
				err = command.ValidateArgs(command.Flags().Args())
			}
			if err != nil {
				t.Errorf("tribunal %s: %v", line, err)
			}
		}
		for _, command := range owner.Commands() {
			check(command)
		}
	}
	check(rootCommand(&app{}))
}
