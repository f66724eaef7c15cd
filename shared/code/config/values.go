package config

import (
	"encoding/hex"
	"net"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"tribunal/shared/code/effect"
	"tribunal/shared/code/image"
	"tribunal/shared/text/lazy"
	"tribunal/shared/text/printable"
)

const maxValueBytes = 600

var hostName = lazy.Regexp(`^(?:[A-Za-z0-9_.-]|` + effect.Unknown + `)+$`)

// fromText returns the settings in a text that was given as one of a kind. A text that cannot be one gives none.
func fromText(kind Kind, given string) []Value {
	given = strings.TrimSpace(given)
	if strings.Trim(strings.ReplaceAll(given, effect.Unknown, ""), ` \/:"`) == "" && given != "/" || !utf8.ValidString(given) {
		return nil
	}
	switch kind {
	case URL:
		return fromURL(given)
	case Host:
		if host, number, err := net.SplitHostPort(given); err == nil {
			return append(fromText(Host, host), fromText(Port, number)...)
		} else if !hostName().MatchString(given) && net.ParseIP(given) == nil {
			return nil
		}
	case Port:
		n, _ := strconv.ParseUint(given, 10, 64) // a service's name is no port
		return port(n)
	case Header:
		return fromHeaders(given)
	case File:
		if strings.HasPrefix(strings.ToLower(given), `\\.\pipe\`) {
			kind = Pipe
		}
	}
	return []Value{{Kind: kind, Value: printable.Clip(given, maxValueBytes)}}
}

func fromURL(given string) []Value {
	if !strings.Contains(given, "://") {
		if strings.HasPrefix(given, "/") {
			return fromText(URLPath, given)
		}
		return nil
	}
	values := []Value{{Kind: URL, Value: printable.Clip(given, maxValueBytes)}}
	if parsed, err := url.Parse(given); err == nil && parsed.Host != "" {
		values = append(values, fromText(Host, strings.Trim(parsed.Hostname(), "[]"))...)
		values = append(values, fromText(Port, parsed.Port())...)
		if len(parsed.Path) > 1 {
			values = append(values, fromText(URLPath, parsed.Path)...)
		}
	}
	return values
}

func fromHeaders(lines string) (values []Value) {
	for line := range strings.Lines(lines) {
		name, value, isHeader := strings.Cut(strings.TrimSpace(line), ":")
		switch {
		case !isHeader:
		case strings.EqualFold(name, "User-Agent"):
			values = append(values, fromText(UserAgent, value)...)
		case strings.EqualFold(name, "Host"):
			values = append(values, fromText(Host, value)...)
		default:
			values = append(values, Value{Kind: Header, Value: printable.Clip(name+":"+value, maxValueBytes)})
		}
	}
	return values
}

func port(n uint64) []Value {
	if n == 0 || n > 0xffff {
		return nil
	}
	return []Value{{Kind: Port, Value: strconv.FormatUint(n, 10)}}
}

func interval(milliseconds uint64) []Value {
	const forever = 0xffffffff
	if milliseconds == 0 || milliseconds >= forever {
		return nil
	}
	return []Value{{Kind: Interval, Value: strconv.FormatUint(milliseconds, 10)}}
}

func key(data []byte) []Value {
	if !slices.ContainsFunc(data, func(b byte) bool { return b != 0 }) {
		return nil
	}
	return []Value{{Kind: Key, Value: KeyText(data)}}
}

// KeyText writes a key as a Value has it.
func KeyText(data []byte) string {
	const shortestText = 4
	data = data[:min(len(data), maxValueBytes/2)]
	if len(data) < shortestText || slices.ContainsFunc(data, func(b byte) bool { return !image.Printable(b) }) {
		return "hex:" + hex.EncodeToString(data)
	}
	return string(data)
}
