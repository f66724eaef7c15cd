package script

import (
	"encoding/ascii85"
	"io"
	"iter"
	"regexp"
	"strings"
	"sync"
)

var uuHeader = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^begin [0-7]{3,4} [^\r\n]{1,255}\r?\n`) })

// framedRuns yields the encodings that mark their own start, by name: uuencode and ASCII85.
func framedRuns(source string) iter.Seq2[string, []byte] {
	return func(yield func(string, []byte) bool) {
		for rest := source; ; {
			at := strings.Index(rest, "begin ")
			if at < 0 {
				break
			}
			header := uuHeader().FindString(rest[at:min(len(rest), at+300)])
			rest = rest[at+max(len(header), 1):]
			if header == "" {
				continue
			}
			if data, _ := Uudecode(rest); !yield("uuencode", data) {
				return
			}
		}
		for rest := source; ; {
			var closed bool
			var letters string
			_, rest, _ = strings.Cut(rest, "<~")
			letters, rest, closed = strings.Cut(rest, "~")
			if !closed {
				return
			}
			data, err := io.ReadAll(ascii85.NewDecoder(strings.NewReader(letters)))
			if err == nil && strings.HasPrefix(rest, ">") && !yield("ASCII85", data) {
				return
			}
		}
	}
}

// Uudecode reads lines up to the first that is empty or malformed, and says how many bytes of them it read.
func Uudecode(lines string) (data []byte, read int) {
	for line := range strings.Lines(lines) {
		length := int(line[0]-' ') & 63
		digits := strings.TrimRight(line[1:], "\r\n")
		if length == 0 || line[0] > '`' || len(digits) < (4*length+2)/3 {
			break
		}
		read += len(line)
		end, held, bits := len(data)+length, 0, 0
		for i := 0; len(data) < end; i++ {
			held, bits = held<<6|int(digits[i]-' ')&63, bits+6
			if bits >= 8 {
				bits -= 8
				data = append(data, byte(held>>bits))
			}
		}
	}
	return data, read
}
