package config

import (
	"encoding/binary"
	"net/netip"
	"strconv"
	"strings"

	"tribunal/shared/code/apinames"
	"tribunal/shared/code/emulate"
	"tribunal/shared/code/image"
	"tribunal/shared/text/lazy"
)

// form is how an argument holds its value.
type form uint8

const (
	text form = iota
	number16
	milliseconds
	seconds
	microseconds
	nanoseconds
	timespec
	socketAddress
	// counted bytes have their length in the next argument, countedBits its number of bits, and countFirst in the one before.
	counted
	countedBits
	countFirst
	keyBlob
	// described bytes are in a structure of a length, a capacity and a pointer.
	described
	// request is what is sent, if it is HTTP.
	request
	// goText is a Go string, with its length in the next argument.
	goText
	curlOption
)

// parameter says what an API's argument is, counting from zero.
type parameter struct {
	at   int
	kind Kind
	form form
}

func parametersOf(api string) []parameter {
	switch apinames.Stem(api) {
	case "InternetOpen", "WinHttpOpen":
		return []parameter{{0, UserAgent, text}}
	case "InternetConnect":
		return []parameter{{1, Host, text}, {2, Port, number16}, {3, Credential, text}, {4, Credential, text}}
	case "WinHttpConnect":
		return []parameter{{1, Host, text}, {2, Port, number16}}
	case "HttpOpenRequest", "WinHttpOpenRequest":
		return []parameter{{1, Method, text}, {2, URLPath, text}}
	case "HttpSendRequest", "HttpAddRequestHeaders", "WinHttpSendRequest", "WinHttpAddRequestHeaders":
		return []parameter{{1, Header, text}}
	case "InternetOpenUrl":
		return []parameter{{1, URL, text}, {2, Header, text}}
	case "InternetCrackUrl", "WinHttpCrackUrl":
		return []parameter{{0, URL, text}}
	case "URLDownloadToFile":
		return []parameter{{1, URL, text}, {2, File, text}}
	case "URLDownloadToCacheFile", "URLOpenBlockingStream":
		return []parameter{{1, URL, text}}
	case "curl_easy_setopt":
		return []parameter{{2, URL, curlOption}}
	case "connect", "WSAConnect", "bind":
		return []parameter{{1, Host, socketAddress}}
	case "sendto":
		return []parameter{{4, Host, socketAddress}}
	case "send", "SSL_write":
		return []parameter{{1, Header, request}}
	case "getaddrinfo", "GetAddrInfo":
		return []parameter{{0, Host, text}, {1, Port, text}}
	case "gethostbyname", "inet_addr", "inet_aton", "DnsQuery_A", "DnsQuery_W":
		return []parameter{{0, Host, text}}
	case "inet_pton", "InetPton":
		return []parameter{{1, Host, text}}
	case "CreateMutex", "OpenMutex":
		return []parameter{{2, Mutex, text}}
	case "CreateMutexEx":
		return []parameter{{1, Mutex, text}}
	case "sem_open":
		return []parameter{{0, Mutex, text}}
	case "CreateNamedPipe", "CallNamedPipe", "WaitNamedPipe", "mkfifo":
		return []parameter{{0, Pipe, text}}
	case "Sleep", "SleepEx":
		return []parameter{{0, Interval, milliseconds}}
	case "sleep":
		return []parameter{{0, Interval, seconds}}
	case "usleep":
		return []parameter{{0, Interval, microseconds}}
	case "nanosleep":
		return []parameter{{0, Interval, timespec}}
	case "CreateFile", "DeleteFile", "CreateDirectory", "SetFileAttributes", "fopen", "fopen64", "_wfopen", "open", "open64", "creat", "unlink", "mkdir":
		return []parameter{{0, File, text}}
	case "CopyFile", "MoveFile", "MoveFileEx", "rename":
		return []parameter{{0, File, text}, {1, File, text}}
	case "RegOpenKey", "RegOpenKeyEx", "RegCreateKey", "RegCreateKeyEx", "RegSetValueEx":
		return []parameter{{1, Registry, text}}
	case "CreateService", "OpenService":
		return []parameter{{1, Service, text}}
	case "WinExec", "system", "_wsystem", "popen", "_popen", "execl", "execlp", "execv", "execvp", "execve":
		return []parameter{{0, CommandLine, text}}
	case "CreateProcess":
		return []parameter{{0, File, text}, {1, CommandLine, text}}
	case "ShellExecute":
		return []parameter{{2, File, text}, {3, CommandLine, text}}
	case "CryptHashData":
		return []parameter{{1, Key, counted}}
	case "CryptImportKey":
		return []parameter{{1, Key, keyBlob}}
	case "BCryptGenerateSymmetricKey":
		return []parameter{{4, Key, counted}}
	case "SystemFunction032", "SystemFunction033":
		return []parameter{{1, Key, described}}
	case "AES_set_encrypt_key", "AES_set_decrypt_key":
		return []parameter{{0, Key, countedBits}}
	case "RC4_set_key":
		return []parameter{{2, Key, countFirst}}
	case "net.Dial", "net.DialTimeout", "crypto/tls.Dial":
		return []parameter{{2, Host, goText}}
	case "net/http.Get", "net/http.Post":
		return []parameter{{0, URL, goText}}
	case "net/http.(*Client).Get", "net/http.(*Client).Post":
		return []parameter{{1, URL, goText}}
	case "net/http.NewRequestWithContext":
		return []parameter{{2, Method, goText}, {4, URL, goText}}
	case "os/exec.Command":
		return []parameter{{0, CommandLine, goText}}
	case "os.WriteFile", "os.ReadFile", "os.OpenFile":
		return []parameter{{0, File, goText}}
	case "crypto/aes.NewCipher", "crypto/rc4.NewCipher":
		return []parameter{{0, Key, counted}}
	case "time.Sleep":
		return []parameter{{0, Interval, nanoseconds}}
	}
	return nil
}

// TakesSettings reports whether AtCall reads the API's arguments.
func TakesSettings(api string) bool { return parametersOf(api) != nil }

func isWide(api string) bool {
	return strings.HasSuffix(api, "W") || strings.HasPrefix(api, "WinHttp") || strings.HasPrefix(api, "_w")
}

// AtCall returns the settings that a call in native code is given. Word is the size of a pointer.
func AtCall(call *emulate.Call, word int) (values []Value) {
	for _, p := range parametersOf(call.API) {
		for _, v := range p.read(call, word) {
			v.Via, v.Where, v.Function = call.API, image.Hex(call.Site), image.Hex(call.Function.Start)
			values = append(values, v)
		}
	}
	return values
}

func (p parameter) read(call *emulate.Call, word int) []Value {
	given := call.Argument(p.at)
	numberAt := func(v emulate.Value, size int) uint64 {
		if n, known := v.Number(uint8(size)); known {
			return n
		}
		return 0
	}
	next := numberAt(call.Argument(p.at+1), 4)
	switch p.form {
	case number16:
		return port(numberAt(given, 2))
	case milliseconds:
		return interval(numberAt(given, 4))
	case seconds:
		return interval(1000 * numberAt(given, 4))
	case microseconds:
		return interval(numberAt(given, 4) / 1000)
	case nanoseconds:
		return interval(numberAt(given, 8) / 1e6)
	case timespec:
		if given.Bytes(uint64(2*word)) == nil {
			return nil
		}
		return interval(1000*numberAt(given.Field(0), 4) + numberAt(given.Field(word), 4)/1e6)
	case socketAddress:
		return fromSocketAddress(given)
	case counted:
		return key(given.Bytes(next))
	case countedBits:
		return key(given.Bytes(next / 8))
	case countFirst:
		return key(given.Bytes(numberAt(call.Argument(p.at-1), 4)))
	case keyBlob:
		const plainText, header = 8, 12
		if blob := given.Bytes(next); len(blob) > header && blob[0] == plainText {
			return key(blob[header:])
		}
		return key(given.Bytes(next))
	case described:
		return key(given.Field(8).Bytes(numberAt(given.Field(0), 4)))
	case request:
		return fromRequest(given.Text(false))
	case goText:
		return fromText(p.kind, string(given.Bytes(next)))
	case curlOption:
		const url, agent = 10002, 10018
		if kind, ok := map[uint64]Kind{url: URL, agent: UserAgent}[numberAt(call.Argument(1), 4)]; ok {
			return fromText(kind, given.Text(false))
		}
		return nil
	}
	return fromText(p.kind, given.Text(isWide(call.API)))
}

func fromSocketAddress(address emulate.Value) []Value {
	const internet = 2
	head := address.Bytes(4)
	if head == nil || head[0] != internet && head[1] != internet { // BSD puts a length first
		return nil
	}
	var values []Value
	if whole := address.Bytes(8); whole != nil && [4]byte(whole[4:]) != [4]byte{} {
		values = fromText(Host, netip.AddrFrom4([4]byte(whole[4:])).String())
	}
	return append(values, port(uint64(binary.BigEndian.Uint16(head[2:])))...)
}

var requestLine = lazy.Regexp(`^([A-Z]{3,7}) (\S+) HTTP/1\.[01]\r?\n`)

func fromRequest(sent string) []Value {
	line := requestLine().FindStringSubmatch(sent)
	if line == nil {
		return nil
	}
	headers, _, _ := strings.Cut(sent[len(line[0]):], "\r\n\r\n")
	return append(append(fromText(Method, line[1]), fromText(URLPath, line[2])...), fromText(Header, headers)...)
}

// Milliseconds returns how long a call sleeps, or zero.
func Milliseconds(values []Value) uint64 {
	if len(values) != 1 || values[0].Kind != Interval {
		return 0
	}
	n, _ := strconv.ParseUint(values[0].Value, 10, 64) // interval wrote it
	return n
}
