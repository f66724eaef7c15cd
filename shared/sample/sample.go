// Package sample names the files under analysis and what routing decided about them.
package sample

// The platforms that routing gives. A file that belongs to no platform in particular is Neutral.
const (
	Windows = "windows"
	Linux   = "linux"
	MacOS   = "macos"
	Android = "android"
	IOS     = "ios"
	Neutral = "unknown"
)

// Unknown is the file type of bytes that routing does not recognise, and of an empty file.
const Unknown = "unknown"

// Identity is routing's answer. It comes from a file's bytes, never from its name.
type Identity struct {
	// FileType is a short lower-case name, such as "pe", "elf", "pdf" or "zip".
	FileType string `json:"file_type"`
	Platform string `json:"platform"`
	// Subtype refines FileType, such as "dll", "exe" or "docx".
	Subtype     string `json:"subtype,omitempty"`
	MIME        string `json:"mime,omitempty"`
	Description string `json:"description,omitempty"`
}

// Sample is one file under analysis: the submitted one, or one found inside it.
type Sample struct {
	SHA256 string `json:"sha256"`
	Size   int64  `json:"size"`
	// Name is hostile text. It is shown, and never used as a path.
	Name string `json:"name,omitempty"`
	// Path holds the entry names that lead from the submitted file down to this one.
	// It is empty for the submitted file.
	Path []string `json:"path,omitempty"`
	Identity
}
