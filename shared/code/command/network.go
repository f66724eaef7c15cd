package command

import (
	"path"
	"slices"
	"strings"

	"tribunal/shared/code/effect"
	"tribunal/shared/text"
)

const (
	webClients = "curl wget invoke-webrequest invoke-restmethod aria2c axel lwp-download fetch"
	// anyAddress is where a listener takes its input: this host, from whoever connects.
	anyAddress = "0.0.0.0"
	// bodyOptions give a web client something to send.
	bodyOptions = "-d -F -T --data --data-binary --data-raw --data-urlencode --form --upload-file --json --post-data --post-file --body-file -body -infile -form"
)

// useNetwork records what a command fetches and sends.
func (s *step) useNetwork() {
	switch name := s.name; {
	case isOneOf(name, webClients):
		s.useWebClient()
	case strings.HasPrefix(name, ".download"), isOneOf(name, ".openread .getstringasync .getbytearrayasync .getasync"):
		s.note(effect.Fetches, "", s.argument(1))
		s.note(effect.Writes, "", s.argument(2))
	case strings.HasPrefix(name, ".upload"), isOneOf(name, ".postasync .putasync"):
		if strings.HasPrefix(name, ".uploadfile") {
			s.note(effect.Reads, "", s.argument(len(s.args)-1))
		}
		s.note(effect.Sends, "", s.argument(1))
	case isOneOf(name, "net.webrequest::create net.httpwebrequest::create"), name == ".open" && s.address() != "":
		s.note(effect.Fetches, "", first(s.address(), s.argument(0)))
	case isOneOf(name, "certutil bitsadmin start-bitstransfer") && s.address() != "":
		s.transfer()
	case isOneOf(name, "scp rsync sftp pscp"):
		s.copyRemotely()
	case isOneOf(name, "nc ncat netcat socat telnet"), name == "openssl" && s.has("s_client"):
		peer := strings.Join(s.paths(), " ")
		if s.stdin.text != "" {
			s.note(effect.Sends, "", peer)
		}
		switch {
		case s.name != "openssl" && s.hasLetter('z'): // it only tries the port
		case s.name != "openssl" && (s.hasLetter('l') || s.has("--listen")):
			s.note(effect.Fetches, "", anyAddress+" "+peer)
		default:
			s.note(effect.Fetches, "", peer)
		}
	case name == "send-mailmessage":
		s.note(effect.Reads, "", s.option("-attachments"))
		s.note(effect.Sends, "", s.option("-smtpserver -to"))
	}
}

// address returns the first argument that is a URL, but for a proxy's or a referrer's.
func (c call) address() string {
	for i, arg := range c.args {
		if i > 0 && isOneOf(c.args[i-1].text, "-x --proxy -proxy -Proxy -e --referer") {
			continue
		}
		if scheme, _, isURL := strings.Cut(arg.text, "://"); isURL && !strings.ContainsAny(scheme, " =") {
			return arg.text
		}
	}
	return ""
}

func (s *step) useWebClient() {
	saved := s.savedAs()
	bodies := s.options(bodyOptions)
	if s.name == "wget" {
		bodies = s.options("--post-data --post-file --body-file -body -infile")
	}
	others := slices.DeleteFunc(s.paths(), func(word string) bool { return word == saved || slices.Contains(bodies, word) })
	address := first(s.option("-uri --url"), s.address())
	if address == "" && len(others) > 0 {
		address = others[len(others)-1]
	}
	s.note(effect.Reads, "", s.options("-T --upload-file --post-file --body-file -infile")...)
	for _, body := range bodies {
		if field, file, isFile := strings.Cut(body, "@"); isFile && (field == "" || strings.HasSuffix(field, "=")) {
			s.out.from = merged(s.out.from, s.files[fileKey(file)].from)
			s.note(effect.Reads, "", file)
		}
	}
	if len(bodies) > 0 {
		s.note(effect.Sends, strings.Join(bodies, " "), address)
	}
	if len(bodies) == 0 || saved != "" {
		s.note(effect.Fetches, "", address)
	}
	if saved == "" && len(bodies) == 0 && (s.name == "wget" && !s.hasLetter('O') || s.name == "curl" && s.hasLetter('O')) {
		saved = path.Base(address)
	}
	s.note(effect.Writes, "", saved)
}

// savedAs returns the file that a web client is told to write.
func (s *step) savedAs() string {
	letter := map[bool]string{true: "O", false: "o"}[s.name == "wget"]
	for i, arg := range s.args {
		if isCluster(arg.text) && strings.HasSuffix(arg.text, letter) {
			return s.argument(i + 1)
		}
	}
	return s.option("--output --output-document -outfile -outf")
}

func isCluster(word string) bool {
	const longest = 7
	return len(word) > 1 && len(word) <= longest && word[0] == '-' && word[1] != '-'
}

func (s *step) hasLetter(letter rune) bool {
	return slices.ContainsFunc(s.args, func(arg value) bool { return isCluster(arg.text) && strings.ContainsRune(arg.text, letter) })
}

// transfer reads the programs that take an address and then a file.
func (s *step) transfer() {
	address, paths := s.address(), s.paths()
	file := first(after(paths, slices.Index(paths, address)+1)...)
	if s.has("/upload upload") {
		s.note(effect.Reads, "", first(s.option("-source"), file))
		s.note(effect.Sends, "", address)
		return
	}
	s.note(effect.Fetches, "", address)
	s.note(effect.Writes, "", first(s.option("-destination"), file))
}

func (s *step) copyRemotely() {
	paths := s.paths()
	at := slices.IndexFunc(paths, func(word string) bool {
		host, _, remote := strings.Cut(word, ":")
		return remote && len(host) > 1 && !strings.ContainsAny(host, `/\`) && text.Lower(host) != "$env"
	})
	switch {
	case at < 0:
	case at == len(paths)-1 && at > 0:
		s.note(effect.Reads, "", paths[at-1])
		s.note(effect.Sends, "", paths[at])
	default:
		s.note(effect.Fetches, "", paths[at])
	}
}
