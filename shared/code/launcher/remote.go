package launcher

import (
	"cmp"
	"slices"
	"strings"

	"tribunal/shared/code/effect"
	"tribunal/shared/text"
	"tribunal/shared/text/lazy"
)

var remoteSetting = lazy.Regexp(`(?m)^[ \t]*(alternate )?full address:s:`)

// redirections are the settings that give a remote desktop a part of the user's machine.
var redirections = map[string]string{
	"drivestoredirect": "drives", "redirectdrives": "drives", "redirectclipboard": "clipboard", "redirectsmartcards": "smart cards",
	"redirectwebauthn": "security keys", "camerastoredirect": "cameras", "audiocapturemode": "microphone",
	"usbdevicestoredirect": "devices", "devicestoredirect": "devices",
}

// readRemoteDesktop reads an .rdp file, whose lines are name:type:value.
func readRemoteDesktop(l *Launcher, source, lower string) {
	if !strings.Contains(lower, "full address:s:") || !remoteSetting().MatchString(strings.ReplaceAll(lower, "\r", "\n")) {
		return
	}
	l.Kind = "a Remote Desktop connection"
	settings := map[string]string{}
	for _, line := range lines(source, func(string) bool { return false }) {
		fields := strings.SplitN(line, ":", 3)
		if len(fields) < 3 {
			continue
		}
		name, value := text.Lower(fields[0]), strings.TrimSpace(fields[2])
		settings[name] = value
		if shared := redirections[name]; shared != "" && value != "" && value != "0" && !slices.Contains(l.Shares, shared) {
			l.Shares = append(l.Shares, shared)
		}
		if name == "full address" || name == "alternate full address" || name == "gatewayhostname" {
			l.add(effect.Sends, name, value)
		}
	}
	l.Name = settings["remoteapplicationname"]
	program := cmp.Or(settings["remoteapplicationprogram"], settings["alternate shell"])
	l.add(effect.Runs, "the remote desktop", program+" "+settings["remoteapplicationcmdline"])
}

var applicationReference = lazy.Regexp(`^((?:https?:|file:|\\\\)[^#\r\n]+)#[^,\r\n]+, *culture=`)

// readReference reads an .appref-ms file: the address of a ClickOnce deployment, and its identity.
func readReference(l *Launcher, source, lower string) {
	if match := applicationReference().FindStringSubmatch(lower[:min(len(lower), 4096)]); match != nil {
		l.Kind = clickOnce
		l.add(effect.Loads, "ClickOnce", source[:len(match[1])])
	}
}
