package executable

import (
	"encoding/base64"
	"encoding/hex"
	"slices"
	"strings"
	"testing"

	"tribunal/shared/ioc"
	"tribunal/shared/text"
	"tribunal/shared/tools/tooltest"
	"tribunal/specimens/packages"
)

func TestJavaConstantsAreDecoded(t *testing.T) {
	const address = "https://marker.example.com/java"
	masked, backwards := text.XOR([]byte(address), []byte{0x15}), []byte(address)
	slices.Reverse(backwards)
	for steps, constant := range map[string]string{
		"base64":     base64.StdEncoding.EncodeToString([]byte(address)),
		"hex":        hex.EncodeToString([]byte(address)),
		"xor":        string(masked),
		"base64 xor": base64.StdEncoding.EncodeToString(masked),
		"addition":   strings.Map(func(r rune) rune { return r + 300 }, address),
		"reverse":    string(backwards),
	} {
		class := packages.Class{Name: "org.example.Rates", Strings: []string{constant, "POWERSHELL is a name", "getDeclaredConstructors"}}
		info := tooltest.Run[JARInfo](t, jarInfo(), tooltest.File(t, "jar", packages.JAR([]packages.Class{class})), "")
		isAddress := func(found ioc.Sighting) bool { return found.Value == address }
		if len(info.Decoded) != 1 || info.Decoded[0].Text != address || strings.Join(info.Decoded[0].Steps, " ") != steps || !slices.ContainsFunc(info.Indicators, isAddress) {
			t.Errorf("%s: %+v, %v", steps, info.Decoded, info.Indicators)
		}
	}
}
