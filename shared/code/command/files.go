package command

import (
	"slices"
	"strings"

	"tribunal/shared/code/effect"
	"tribunal/shared/text"
)

// Programs by what they do to the files that they are given.
const (
	readers = "cat tac type more less head tail strings base64 base32 xxd od hexdump cut sort nl zcat gzip bzip2 xz split sqlite3 unshadow " +
		"get-content import-csv import-clixml format-hex tar zip 7z 7za 7zr rar ditto makecab compress-archive gpg openssl certutil"
	searchers  = "grep egrep fgrep rg awk gawk findstr select-string"
	copiers    = "cp copy xcopy robocopy mv move ren rename install ln rsync ditto copy-item move-item rename-item replace expand extrac32 esentutl"
	editors    = "tee touch truncate vi vim nano ed ee emacs visudo mkfifo"
	contenters = "set-content add-content out-file clear-content tee-object export-csv export-clixml new-item"
	deleters   = "rm del erase rd rmdir unlink shred srm wipe sdelete sdelete64 remove-item"
)

// touchFiles records what a command reads, writes and deletes.
func (s *step) touchFiles() {
	paths := s.paths()
	switch name := s.name; {
	case isOneOf(name, copiers):
		s.copyFiles(paths)
	case isOneOf(name, readers):
		s.note(effect.Reads, "", s.orPiped(paths)...)
		s.note(effect.Writes, "", s.product(paths))
	case isOneOf(name, searchers):
		s.note(effect.Reads, "", paths...)
	case isOneOf(name, editors):
		s.note(effect.Writes, s.stdin.text, paths...)
	case isOneOf(name, contenters):
		s.setContent(paths)
	case isOneOf(name, deleters):
		s.note(effect.Deletes, "", s.orPiped(paths)...)
	case name == "find" && (s.has("-delete") || s.has("rm shred") && s.has("-exec")):
		s.note(effect.Deletes, "", strings.TrimSuffix(s.argument(0), "/")+"/"+first(s.option("-name -iname"), "*"))
	case name == "sed" || name == "perl":
		s.editInPlace(paths)
	case name == "dd":
		s.note(effect.Reads, "", s.option("if"))
		s.note(effect.Writes, s.option("if"), s.option("of"))
	case name == "mklink":
		s.note(effect.Writes, s.operand(1), s.operand(0))
	case isOneOf(name, "gcc cc g++ clang"):
		s.note(effect.Writes, "", s.option("-o"))
	case name == "defaults" && s.has("write"):
		rest := after(paths, slices.Index(paths, "write")+1)
		s.note(effect.Writes, strings.Join(after(rest, 1), " "), first(rest...))
	case name == "plistbuddy" && !strings.HasPrefix(text.Lower(s.option("-c")), "print"), name == "plutil" && s.has("-insert -replace -remove"):
		s.note(effect.Writes, strings.Join(paths, " "), s.argument(max(len(s.args)-1, 0)))
	case strings.Contains(name, "::") || strings.HasPrefix(name, "."):
		s.callFileMethod()
	}
}

// orPiped falls back on the items that an earlier cmdlet named.
func (s *step) orPiped(names []string) []string {
	if len(names) == 0 && strings.Contains(s.name, "-") && s.stdin.text != computed {
		return []string{s.stdin.text}
	}
	return names
}

func (s *step) copyFiles(paths []string) {
	destination := s.option("-destination -dest -newname -t")
	if s.name == "esentutl" {
		destination = s.option("/d")
		paths = slices.DeleteFunc(paths, func(path string) bool { return path == destination })
	}
	switch {
	case destination != "":
	case s.name == "robocopy" && len(paths) > 1:
		destination, paths = paths[1], slices.Delete(paths, 1, 2)
	case len(paths) > 1:
		destination, paths = paths[len(paths)-1], paths[:len(paths)-1]
	}
	paths = s.orPiped(paths)
	if s.name != "ln" {
		s.note(effect.Reads, "", paths...)
	}
	if destination == "" {
		return
	}
	e := effect.Effect{Kind: effect.Writes, Via: s.name, Target: destination, Arguments: paths, From: s.out.from}
	s.files[fileKey(destination)] = value{from: s.record(e)}
}

// product returns the file that an archiver or a decoder makes.
func (s *step) product(paths []string) string {
	switch {
	case s.name == "zip":
		return first(paths...)
	case isOneOf(s.name, "7z 7za 7zr rar") && s.has("a"):
		return s.operand(1)
	case s.name == "tar" && !strings.HasPrefix(s.argument(0), "--") && strings.Contains(s.argument(0), "c"):
		return s.operand(map[bool]int{true: 0, false: 1}[strings.HasPrefix(s.argument(0), "-")])
	case s.name == "certutil" && s.has("-decode /decode -decodehex /decodehex -encode /encode") && len(paths) > 1:
		return paths[len(paths)-1]
	case isOneOf(s.name, "compress-archive openssl gpg base64"):
		return s.option("-destinationpath -out -o --output")
	}
	return ""
}

func (s *step) setContent(paths []string) {
	path := first(s.option("-path -filepath -literalpath"), first(paths...))
	if name := s.option("-name"); name != "" && name != path {
		path += `\` + name
	}
	content := first(s.option("-value -inputobject"), s.stdin.text, first(after(paths, 1)...))
	switch {
	case isRegistry(path):
		s.note(effect.Sets, content, path)
	case !strings.EqualFold(s.option("-itemtype -type"), "directory"):
		s.note(effect.Writes, content, path)
	}
}

func (s *step) editInPlace(paths []string) {
	inPlace := slices.ContainsFunc(s.args, func(arg value) bool {
		return strings.HasPrefix(arg.text, "-i") || isOneOf(arg.text, "--in-place -pi -ri -Ei -ni")
	})
	paths = slices.DeleteFunc(paths, func(path string) bool { return path == "" })
	switch {
	case inPlace && len(paths) > 1:
		last := len(paths) - 1
		s.record(effect.Effect{Kind: effect.Writes, Via: s.name, Target: paths[last], Arguments: paths[:last], From: s.out.from})
	case s.name == "sed":
		s.note(effect.Reads, "", after(paths, 1)...)
	}
}

func (s *step) callFileMethod() {
	class, method, _ := strings.Cut(s.name, "::")
	switch {
	case isOneOf(s.name, ".savetofile .save"):
		s.note(effect.Writes, "", s.argument(1))
	case !isOneOf(class, "io.file io.directory"):
	case strings.HasPrefix(method, "write") || strings.HasPrefix(method, "append") || method == "create":
		s.note(effect.Writes, s.argument(1), s.argument(0))
	case strings.HasPrefix(method, "read") || strings.HasPrefix(method, "open"):
		s.note(effect.Reads, "", s.argument(0))
	case method == "copy" || method == "move":
		s.copyFiles([]string{s.argument(0), s.argument(1)})
	case method == "delete":
		s.note(effect.Deletes, "", s.argument(0))
	}
}

// languageOfFile names the language of a file that the system or a shell runs, or nothing for any other.
func languageOfFile(path string) string {
	name := Name(path)
	switch extension := name[strings.LastIndexByte(name, '.')+1:]; {
	case isOneOf(extension, "bat cmd"):
		return Batch
	case extension == "ps1" || name == "$profile":
		return PowerShell
	case isOneOf(extension, "sh bashrc zshrc profile bash_profile bash_logout shrc") || isOneOf(name, "rc.local rc.common") || strings.Contains(path, "/cron"):
		return Shell
	}
	return ""
}

// withoutSchedules takes the times, and the user root, off the lines of a crontab.
func withoutSchedules(content string) string {
	const timeFields = 5
	var commands strings.Builder
	for line := range strings.Lines(content) {
		fields := strings.Fields(line)
		switch {
		case len(fields) > 1 && isOneOf(fields[0], "@reboot @hourly @daily @weekly @monthly"):
			line = strings.Join(fields[1:], " ") + "\n"
		case len(fields) > timeFields && strings.Trim(strings.Join(fields[:timeFields], ""), "0123456789*/,-") == "":
			line = strings.Join(fields[timeFields:], " ") + "\n"
		}
		commands.WriteString(strings.TrimPrefix(line, "root "))
	}
	return commands.String()
}
