package archive

import (
	"errors"
	"io"
	"strings"

	"tribunal/shared/formats/layout"

	"github.com/nwaples/rardecode/v2"
)

// rarProbe is how much of a member must decode for a password to count as right.
const rarProbe = 32 << 20

// maxEmptyData is the most that encryption makes of nothing.
const maxEmptyData = 32

func walkRAR(r *io.SectionReader, passwords []string, claims *layout.Layout, visit Visitor) error {
	password, lock := "", error(nil)
	if probeRAR(r, "") != nil {
		password, lock = newKeyring(passwords).unlock(func(password string) error { return probeRAR(r, password) })
	}
	claimRARBlocks(r, KindOf(lock), claims)
	reader, err := openRAR(r, password)
	for err == nil {
		var header *rardecode.FileHeader
		if header, err = reader.Next(); err != nil || header.IsDir && header.PackedSize == 0 {
			continue
		}
		entry := Entry{Name: header.Name, Link: header.LinkTarget}
		entry.Hidden = header.HostOS == rardecode.HostOSWindows && header.Attributes&dosHidden != 0
		entry.Extract = func(consume Consumer) (string, error) {
			switch {
			case header.LinkTarget != "" || header.IsDir || header.UnPackedSize == 0 && !header.UnKnownSize:
				if header.PackedSize > maxEmptyData+int64(len(header.LinkTarget)) {
					return "", errors.New("it holds data, and declares no content")
				}
				return "", consume(strings.NewReader(""))
			case !header.Encrypted:
				return "", rarError(consume(reader))
			case lock != nil:
				return "", lock
			}
			return password, rarError(consume(reader))
		}
		err = visit(entry)
	}
	if errors.Is(err, io.EOF) {
		return nil
	}
	return rarError(err)
}

func rarError(err error) error {
	switch {
	case needsPassword(err):
		return ErrLocked
	case errors.Is(err, rardecode.ErrDictionaryTooLarge):
		return errWindow
	case errors.Is(err, rardecode.ErrBadVolumeNumber):
		return errors.New("it is a later volume of an archive in several parts")
	}
	return err
}

func openRAR(r *io.SectionReader, password string) (*rardecode.Reader, error) {
	options := []rardecode.Option{rardecode.MaxDictionarySize(maxWindow)}
	if password != "" {
		options = append(options, rardecode.Password(password))
	}
	return rardecode.NewReader(io.NewSectionReader(r, 0, r.Size()), options...)
}

func needsPassword(err error) bool {
	return errors.Is(err, rardecode.ErrArchiveEncrypted) || errors.Is(err, rardecode.ErrArchivedFileEncrypted) ||
		errors.Is(err, rardecode.ErrBadPassword)
}

// probeRAR returns an error when the password does not open the first encrypted member.
// Without a password, damage is no error: the walk reports it.
func probeRAR(r *io.SectionReader, password string) (err error) {
	defer recoverDamage(&err)
	reader, err := openRAR(r, password)
	for listed := false; err == nil; listed = true {
		var header *rardecode.FileHeader
		header, err = reader.Next()
		switch {
		case errors.Is(err, io.EOF) && listed:
			return nil
		case err != nil || !header.Encrypted || header.UnPackedSize == 0:
		case password == "":
			return ErrLocked
		default:
			_, err = io.Copy(io.Discard, io.LimitReader(reader, rarProbe))
			return err
		}
	}
	if password == "" && !needsPassword(err) {
		return nil
	}
	return err
}
