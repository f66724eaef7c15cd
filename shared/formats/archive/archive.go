// Package archive reads the members of archives and compressed files, and writes encrypted zips.
//
// Walk lists members and hands over their bytes as streams. It writes nothing and sets no limit on what
// they expand to: the caller does, across all the archives that it opens.
package archive

import (
	"errors"
	"fmt"
	"io"
	"slices"

	"tribunal/shared/formats/layout"
)

// The reasons for which an archive or a member cannot be read, besides damage.
var (
	ErrLocked      = errors.New("no password that was tried opens it")
	ErrUnsupported = errors.New("not supported")
	// ErrLimit is wrapped by a consumer that will take no more bytes, so that no other password is tried.
	ErrLimit = errors.New("past a limit")
)

// maxDirectory bounds an archive's list of members, which is held in memory.
const maxDirectory = 48 << 20

var errLargeDirectory = fmt.Errorf("its directory is %w of %d MiB", ErrLimit, maxDirectory>>20)

// Entry is one file in an archive. Folders are not listed.
type Entry struct {
	// Name is hostile text, and is empty when the format keeps none.
	Name   string
	Hidden bool
	// Link is the target of a symbolic or hard link.
	Link string
	// IsTable is set for the archive's own records, where they have to be expanded. They are no file to a user.
	IsTable bool
	// Extract hands the content to consume, and is valid only during the visit. When a password turns
	// out to be wrong at the end of the content, consume is called again and must start afresh.
	// The password is empty for a member that is not encrypted.
	Extract func(consume Consumer) (password string, err error)
}

// Consumer reads a member to its end, and returns the error that reading gave.
type Consumer func(io.Reader) error

// Visitor is called for each entry. An error ends the walk, and is returned by it.
type Visitor func(Entry) error

type walker func(r *io.SectionReader, passwords []string, claims *layout.Layout, visit Visitor) error

func walkerOf(format string) walker {
	switch format {
	case "zip":
		return walkZip
	case "7z":
		return walkSevenZip
	case "rar":
		return walkRAR
	case "tar":
		return walkTar
	case "cab":
		return walkCabinet
	case "deb", "a":
		return walkAr
	case "chm":
		return walkCHM
	case "xar":
		return walkXar
	case "wim":
		return walkWIM
	case "squashfs":
		return walkSquashfs
	case "asar":
		return walkAsar
	}
	if !slices.Contains(Streams, format) {
		return nil
	}
	return func(r *io.SectionReader, _ []string, claims *layout.Layout, visit Visitor) error {
		return walkStream(format, r, claims, visit)
	}
}

// Reads reports whether Walk reads the format: zip, 7z, rar, tar, cab, chm, xar, wim, squashfs, deb, a, asar or one of Streams.
func Reads(format string) bool { return walkerOf(format) != nil }

// Walk visits the entries of an archive. An error means that there may be entries that were not visited.
func Walk(format string, r io.ReaderAt, size int64, passwords []string, visit Visitor) error {
	return Account(format, r, size, passwords, &layout.Layout{}, visit)
}

// Account is Walk, and also claims the archive's own records and the data of each member that is extracted.
func Account(format string, r io.ReaderAt, size int64, passwords []string, claims *layout.Layout, visit Visitor) (err error) {
	walk := walkerOf(format)
	if walk == nil {
		return fmt.Errorf("%s archives are %w", format, ErrUnsupported)
	}
	defer recoverDamage(&err)
	return walk(io.NewSectionReader(r, 0, size), passwords, claims, visit)
}

// Plain makes an entry of content that needs no password.
func Plain(name string, content io.Reader) Entry {
	return Entry{Name: name, Extract: func(consume Consumer) (string, error) { return "", consume(content) }}
}

// recoverDamage turns a decompressor's panic on malformed input into an error.
func recoverDamage(err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("malformed data: %v", cause)
	}
}

// maxLockedSearches bounds the members of one archive on which every password is tried in vain,
// since each try derives a key. After that only passwords that have worked are tried.
const maxLockedSearches = 16

// keyring tries passwords, starting with those that have worked.
type keyring struct {
	passwords []string
	worked    int
	failures  int
}

func newKeyring(passwords []string) *keyring { return &keyring{passwords: slices.Clone(passwords)} }

func (k *keyring) unlock(try func(password string) error) (string, error) {
	candidates := k.passwords
	if k.failures >= maxLockedSearches {
		candidates = candidates[:k.worked]
	}
	for i, password := range candidates {
		err := try(password)
		if err != nil && !errors.Is(err, ErrLimit) {
			continue
		}
		if i >= k.worked {
			k.passwords[k.worked], k.passwords[i] = password, k.passwords[k.worked]
			k.worked++
		}
		return password, err
	}
	k.failures++
	return "", ErrLocked
}

// checkedReader runs a check of the whole content when it reaches the end.
type checkedReader struct {
	io.Reader
	check func() error
}

func (c checkedReader) Read(p []byte) (int, error) {
	n, err := c.Reader.Read(p)
	if errors.Is(err, io.EOF) {
		if failure := c.check(); failure != nil {
			return n, failure
		}
	}
	return n, err
}

var errChecksum = errors.New("its checksum does not match")

// CustomaryPasswords returns those with which analysts lock the samples that they exchange.
func CustomaryPasswords() []string { return []string{"infected", "malware", "virus"} }
