package container

import (
	"io"
	"slices"
	"strings"

	"tribunal/shared/coverage"
	"tribunal/shared/formats/archive"
	"tribunal/shared/formats/extent"
	"tribunal/shared/formats/layout"
	"tribunal/shared/sample"
	"tribunal/shared/tools"
)

const maxNameBytes = 255

// role says what a file is to the one that holds it.
type role int

const (
	// member is a file with a name of its own: in an archive, attached, or packaged.
	member role = iota
	// spare is a stream, a resource, a decoded block or a leftover.
	spare
	// interpreted is a part that its holder's reader has read. It is searched for what it hides, and not weighed again.
	interpreted
	// prose is the words that a document shows.
	prose
	// passage is lines of script among other text.
	passage
)

// piece is a file that a reader hands over.
type piece struct {
	archive.Entry
	role role
	// mediaBytes is how much of its start is pixels.
	mediaBytes int64
	// interpretedAs lists the types as which the holder's reader has read it. As any other it has its role.
	interpretedAs string
	// subtype is that of prose which is not a document's own words.
	subtype string
	// extension is set for text whose holder says which language it is in, whatever it looks like.
	extension string
	isDrawing bool
	// isGuess is set for a stream whose signature chance can make. If it ends in damage and holds no file, it was none.
	isGuess bool
}

// node is a file of the tree while its bytes are at hand.
type node struct {
	*tools.File
	parent     *node
	role       role
	mediaBytes int64
	passwords  []password
	depth      int
	// loose is set when only plain archives stand between the submitted file and this one.
	loose    bool
	siblings siblings
	// started holds the names of the files that a package runs.
	started map[string]bool
	// words gathers the text of a package's parts.
	words []byte

	claims layout.Layout
	// sections are a program's.
	sections []extent.Extent
	// isDamaged is set when its reader failed, so that what nobody claimed is part of a gap already.
	isDamaged bool
	// isIrregular is set when its reader left bytes over. leftovers are those that became files, and pieces the others' places.
	isIrregular       bool
	pieces, leftovers claimList
	// searched is where files and strings are sought.
	searched claimList
	isMedia  bool
	gaps     coverage.Gaps
	scanned  *findings
	record   *record
}

func (n *node) read(offset, length int64) []byte {
	return extent.Within(uint64(offset), uint64(length), n.Size).Bytes(n, length)
}

func (n *node) claim(kind coverage.Kind, at extent.Extent) { n.claims.Claim(kind, at.Offset, at.Size) }

func (n *node) whole() extent.Extent { return extent.Extent{Size: n.Size} }

// holder is the nearest file above that has a name of its own.
func (n *node) holder() *node {
	above := n.parent
	for above.parent != nil && above.role != member && !isFile(above.Identity) {
		above = above.parent
	}
	return above
}

// isWholeFile is true of a member, and of a spare part that a user would call a file.
func (n *node) isWholeFile() bool { return n.role == member || n.role == spare && isFile(n.Identity) }

func (n *node) isMail() bool { return oneOf(n.FileType, "eml msg") }

func pieceOf(name string, content io.Reader, is role) piece {
	return piece{Entry: archive.Plain(name, content), role: is}
}

func oneOf(word, list string) bool {
	for item := range strings.SplitSeq(list, " ") {
		if item == word && word != "" {
			return true
		}
	}
	return false
}

func isProgram(fileType string) bool { return oneOf(fileType, "pe elf macho apk dex jar msdos") }

func isNative(fileType string) bool { return oneOf(fileType, "pe elf macho") }

func isScript(id sample.Identity) bool {
	return oneOf(id.FileType, "powershell javascript vbscript batch shell python") || id.Subtype == "hta" || id.Subtype == "script"
}

func isPage(fileType string) bool { return oneOf(fileType, "html svg") }

func isPlainArchive(id sample.Identity) bool {
	return oneOf(id.FileType, "7z rar tar lzh arj gzip bzip2 xz zst lz4") || id.FileType == "zip" && id.Subtype == ""
}

// isPackage tells the zips that are one document or program, whose own parts are not files to a user.
func isPackage(id sample.Identity) bool {
	return oneOf(id.FileType, "apk jar ooxml") || id.Subtype == "opendocument"
}

// isFile tells the parts that a user would call a file.
func isFile(id sample.Identity) bool {
	return isProgram(id.FileType) || isScript(id) || oneOf(id.FileType, "zip 7z rar tar gzip bzip2 xz cab iso lnk ooxml ole rtf pdf chm onenote vhd disk wim xar squashfs dmg lzh arj msg")
}

// streamName names the content of a compressed file as the decompressor would.
// The submitted file's own name is not used, so that the output depends on its bytes alone.
func streamName(parent *node) string {
	name := baseName(parent.Name)
	switch extension := extensionOf(name); {
	case parent.parent == nil:
	case slices.Contains([]string{"tgz", "txz", "tbz2"}, extension):
		return name[:strings.LastIndexByte(name, '.')] + ".tar"
	case slices.Contains([]string{"gz", "xz", "bz2", "zst", "lz4"}, extension):
		return name[:strings.LastIndexByte(name, '.')]
	}
	return "content"
}

// shorten keeps both ends of a long name, since padding hides its extension.
func shorten(name string) string {
	if len(name) > maxNameBytes {
		name = name[:maxNameBytes/2] + "…" + name[len(name)-maxNameBytes/2:]
	}
	return strings.ToValidUTF8(name, "\ufffd")
}
