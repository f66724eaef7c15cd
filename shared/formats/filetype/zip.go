package filetype

import (
	"bytes"
	"strings"

	"tribunal/shared/sample"
)

const (
	localHeader     = "PK\x03\x04"
	directoryHeader = "PK\x01\x02"
	directoryEnd    = "PK\x05\x06"
	// maxDirectoryBytes holds the names of about 200,000 entries.
	maxDirectoryBytes = 16 << 20
)

func identifyZip(s *source) (sample.Identity, bool) {
	if !s.has(0, localHeader) && !s.has(0, directoryEnd) && !s.has(0, "PK\x07\x08") {
		return sample.Identity{}, false
	}
	names := directoryNames(s)
	if len(names) == 0 {
		// The archive is cut off, so the headers before each entry must do.
		names = namesAfter(s.read(0, maxDirectoryBytes), localHeader, 26, 30)
	}
	return refineZip(names), true
}

// identifyPrefixedZip finds an archive behind bytes in no known format.
func identifyPrefixedZip(s *source) (sample.Identity, bool) {
	if other, ok := identifyOther(s); ok {
		return other, true
	}
	names := directoryNames(s)
	return refineZip(names), len(names) > 0
}

func directoryNames(s *source) []string {
	const endBytes, maxComment, zip64Records = 22, 1 << 16, 76
	start := max(0, s.size-endBytes-maxComment)
	tail := s.read(start, s.size-start)
	at := bytes.LastIndex(tail, []byte(directoryEnd))
	if at < 0 || at+endBytes > len(tail) {
		return nil
	}
	// The directory is found by its length, which stays true when bytes are put before the archive.
	length := min(int64(little.Uint32(tail[at+12:]))+zip64Records, maxDirectoryBytes, start+int64(at))
	return namesAfter(s.read(start+int64(at)-length, length), directoryHeader, 28, 46)
}

// namesAfter returns the lower-case name in each header that starts with the magic.
func namesAfter(data []byte, magic string, lengthAt, nameAt int) (names []string) {
	for {
		at := bytes.Index(data, []byte(magic))
		if at < 0 || at+nameAt > len(data) {
			return names
		}
		end := min(at+nameAt+int(little.Uint16(data[at+lengthAt:])), len(data))
		names = append(names, strings.ReplaceAll(strings.ToLower(string(data[at+nameAt:end])), `\`, "/"))
		data = data[end:]
	}
}

func refineZip(names []string) sample.Identity {
	has := map[string]bool{}
	for _, name := range names {
		folder, rest, nested := strings.Cut(name, "/")
		if nested {
			has[folder+"/"] = true
		}
		if !strings.Contains(rest, "/") {
			has[name] = true
		}
		if strings.HasSuffix(name, ".class") {
			has["*.class"] = true
		}
	}
	if has["[content_types].xml"] || has["_rels/.rels"] {
		if identity, ok := officePackage(has); ok {
			return identity
		}
	}
	switch {
	case has["androidmanifest.xml"] && !has["classes.jar"]:
		return on(sample.Android, "apk", "", "application/vnd.android.package-archive", "Android package")
	case has["manifest.json"] && has["meta-inf/mozilla.rsa"] && !has["*.class"]: // signed as a Java archive is
		return neutral("zip", "xpi", "application/x-xpinstall", "Firefox extension")
	case has["meta-inf/manifest.mf"], has["*.class"]:
		return neutral("jar", "", "application/java-archive", "Java archive")
	case has["appxmanifest.xml"]:
		return on(sample.Windows, "zip", "msix", "application/zip", "Windows app package")
	case has["mimetype"] && has["content.xml"]:
		return neutral("zip", "opendocument", "application/zip", "OpenDocument file")
	}
	return neutral("zip", "", "application/zip", "zip archive")
}

func officePackage(has map[string]bool) (sample.Identity, bool) {
	for _, app := range []struct{ folder, stem, mime, description string }{
		{"word/", "doc", "application/vnd.openxmlformats-officedocument.wordprocessingml.document", "Word document"},
		{"xl/", "xls", "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet", "Excel workbook"},
		{"ppt/", "ppt", "application/vnd.openxmlformats-officedocument.presentationml.presentation", "PowerPoint presentation"},
		{"visio/", "vsd", "application/vnd.ms-visio.drawing", "Visio drawing"},
	} {
		if !has[app.folder] {
			continue
		}
		suffix := "x"
		if has[app.folder+"workbook.bin"] {
			suffix = "b"
		} else if has[app.folder+"vbaproject.bin"] {
			suffix = "m"
		}
		return neutral("ooxml", app.stem+suffix, app.mime, app.description), true
	}
	// Office follows the package's relationships, so the usual folder may have any name.
	return neutral("ooxml", "", "application/zip", "Office Open XML package"), has["_rels/.rels"] && has["docprops/"]
}
