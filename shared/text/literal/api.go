package literal

import (
	"slices"
	"strings"

	"tribunal/shared/text/dfa"
	"tribunal/shared/text/lazy"
)

// apiShape is a Windows API name: a verb or a library's prefix, then another capitalised word.
var apiShape = dfa.Lazy(`^(?:Nt|Zw|Rtl|Ldr|Etw|Amsi|WSA|WNet|SH|Co|Reg|Net|Lsa|Sam|Cred|Cert|B?Crypt|NCrypt|Dns|Ftp|Http|WinHttp|` +
	`Internet|URL|Url|Shell|Virtual|Heap|Global|Local|Process32|Module32|Thread32|Mini|Device|Adjust|Add|Attach|Bit|Block|Call|Change|Check|` +
	`Close|Connect|Control|Copy|Create|Debug|Delete|Download|Duplicate|Enum|Exit|Expand|Find|Flush|Free|Get|Impersonate|Is|Load|Lock|Logon|` +
	`Lookup|Map|Message|Move|Open|Output|Peek|Post|Query|Queue|Read|Register|Remove|Resume|Send|Set|Show|Sizeof|Sleep|Start|Suspend|` +
	`Terminate|Unhook|Unmap|Wait|Write|Wow64)[A-Z]\w*[a-z]\w*$|^[A-Z]\w*[a-z0-9](?:Ex|ExA|ExW|[a-z]A|[a-z]W)$|^WinExec$`)

// unixAPIs are the C library's names that are no English word.
var unixAPIs = []string{
	"ptrace", "execve", "execvp", "execl", "execv", "fexecve", "dlopen", "dlsym", "mprotect", "mmap", "memfd_create", "prctl",
	"setuid", "setgid", "setsid", "popen", "getaddrinfo", "gethostbyname", "inotify_init", "process_vm_writev", "task_for_pid",
	"sendto", "recvfrom", "keybd_event",
}

// ordinaryWords have an API's shape and name a product or an idea.
var ordinaryWords = []string{
	"VirtualBox", "OpenSsl", "OpenSSL", "OpenSSH", "OpenAI", "OpenDocument", "OpenAction", "OpenType", "OpenOffice", "OpenJDK", "OpenVPN", "OpenXml",
	"NetBios", "NetSupport", "NetWire", "BitLocker", "BitTorrent", "BitDefender", "LockBit", "LocalSystem", "LocalAppData", "LocalService",
	"PostScript", "SendGrid", "ShellCode", "StartUp", "CertUtil", "RegEdit", "RegAsm", "RegSvcs", "RegEx", "ReadMe", "AddIn", "CheckPoint",
	"InternetExplorer", "CryptOnight", "CallBack", "LogOn", "ConnectWise", "GlobalSign",
	"PowerShell", "JavaScript", "AppleScript", "AutoIt", "AutoHotkey", "WinSock", "WinHttp", "WinInet", "WinINet", "WinCrypt", "GitHub", "OneDrive",
}

func isAPIName(word string) bool {
	if slices.Contains(unixAPIs, word) {
		return true
	}
	return apiShape().MatchString(word) && !isOrdinary(word)
}

func isOrdinary(word string) bool {
	return slices.ContainsFunc(ordinaryWords, func(ordinary string) bool { return strings.EqualFold(ordinary, word) })
}

const humped = `[A-Z][a-z]+\d*(?:[A-Z][a-z0-9]*)*[A-Z][a-z]\w*`

var (
	humpedWord = lazy.Regexp(humped)
	callList   = lazy.Regexp(`\b(?i:calls?(?: to)?|called|calling|invokes?|imports?|imported|importing|resolves?(?: to)?|resolved|resolving|hash of) ` +
		humped + `(?:(?:,? (?:and|or|then)|,) ` + humped + `)*|` + humped + ` (?:is|are) (?:called|invoked|imported|resolved)\b`)
)

// calledIn returns the CamelCase names that a sentence says are called or imported, which need no familiar shape.
func calledIn(sentence string) []string {
	var names []string
	for _, list := range callList().FindAllString(strings.ReplaceAll(sentence, "`", ""), -1) {
		names = append(names, slices.DeleteFunc(humpedWord().FindAllString(list, -1), isOrdinary)...)
	}
	return names
}
