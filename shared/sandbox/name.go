package sandbox

import (
	"crypto/sha256"
	"fmt"
	"slices"
)

// Mark is the reference in a form that any sandbox takes in any field.
func (s Submission) Mark() string { return fmt.Sprintf("%x", sha256.Sum256([]byte(s.Reference)))[:20] }

// FileName is the name that the sample runs under. Its extension follows from the file's type, so a sample's
// own name can neither mislead the sandbox nor leave with it.
func (s Submission) FileName() string { return s.Mark() + "." + s.Extension() }

// Extension is the usual extension for the sample's type.
func (s Submission) Extension() string {
	if slices.Contains(subtypeExtensions, s.Sample.Subtype) {
		return s.Sample.Subtype
	}
	if extension, ok := typeExtensions[s.Sample.FileType]; ok {
		return extension
	}
	return "bin"
}

var subtypeExtensions = []string{
	"dll", "sys", "so", "dylib", "msi", "msix", "hta", "wsf", "jse", "vbe", "pub", "doc", "docx", "docm", "dotx", "dotm",
	"xls", "xlsx", "xlsm", "xlsb", "xlam", "xltm", "ppt", "pptx", "pptm", "ppsx", "ppsm", "ppam", "mhtml",
}

var typeExtensions = map[string]string{
	"pe": "exe", "elf": "elf", "macho": "macho", "apk": "apk", "dex": "dex", "jar": "jar", "rtf": "rtf", "pdf": "pdf",
	"lnk": "lnk", "iso": "iso", "eml": "eml", "msg": "msg", "html": "html", "svg": "svg", "xml": "xml", "chm": "chm",
	"powershell": "ps1", "javascript": "js", "vbscript": "vbs", "batch": "bat", "shell": "sh", "python": "py",
	"zip": "zip", "7z": "7z", "rar": "rar", "tar": "tar", "gzip": "gz", "bzip2": "bz2", "xz": "xz", "cab": "cab",
	"onenote": "one", "vhd": "vhd", "disk": "img", "wim": "wim", "dmg": "dmg", "lzh": "lzh", "arj": "arj", "text": "txt",
}
