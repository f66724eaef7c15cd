package archive

import (
	"archive/zip"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"tribunal/shared/coverage"
	"tribunal/shared/formats/extent"
	"tribunal/shared/formats/layout"
	"tribunal/shared/formats/lz"

	"github.com/klauspost/compress/flate"
)

const (
	// largeMember is the size from which a member is read last, so that a bomb cannot hide its neighbours.
	largeMember = 16 << 20

	flagEncrypted  = 1 << 0
	flagDescriptor = 1 << 3
	flagStrong     = 1 << 6
	flagUTF8       = 1 << 11
	dosHidden      = 2

	methodDeflate64 = 9
	methodBzip2     = 12
	methodLZMA      = 14
	methodZstd      = 93
	methodXZ        = 95
	methodAES       = 99

	localSignature = "PK\x03\x04"
	localHeaderLen = 30
	// emptyStreamLen is what deflate makes of nothing, as in a folder of a Java archive.
	emptyStreamLen = 2
)

var le = binary.LittleEndian

// zipMember is a header with the place of its data.
type zipMember struct {
	*zip.FileHeader
	offset int64
	err    error
}

type zipArchive struct {
	file     *io.SectionReader
	keys     *keyring
	in       *source
	claims   *layout.Layout
	inflater io.ReadCloser
	windows  windowSum
	// unused is how much of the last member's data its decompressor had no use for.
	unused int64
}

func walkZip(r *io.SectionReader, passwords []string, claims *layout.Layout, visit Visitor) error {
	members, damage := listZip(r)
	markOverlaps(members, r.Size())
	claimRecords(r, members, claims)
	slices.SortStableFunc(members, func(a, b zipMember) int {
		return cmp.Compare(max(a.UncompressedSize64, largeMember), max(b.UncompressedSize64, largeMember))
	})
	z := &zipArchive{file: r, keys: newKeyring(passwords), in: newSource(r.Size()), claims: claims}
	var legacy []string
	for _, member := range members {
		if !utf8.ValidString(member.Name) {
			legacy = append(legacy, member.Name)
		}
	}
	page := codePageOf(legacy)
	for _, member := range members {
		// A name that ends in a slash is no folder when it has content.
		if strings.HasSuffix(member.Name, "/") && member.UncompressedSize64 == 0 && member.CRC32 == 0 {
			claims.Claim(coverage.Structure, member.offset, min(int64(member.CompressedSize64), emptyStreamLen))
			continue
		}
		entry := Entry{Name: member.Name, Hidden: member.ExternalAttrs&dosHidden != 0}
		if !utf8.ValidString(entry.Name) {
			entry.Name = cmp.Or(unicodePath(member.Name, member.Extra), decodeName(page, member.Name))
		}
		entry.Extract = func(consume Consumer) (string, error) { return z.extractAndClaim(member, consume) }
		if err := visit(entry); err != nil {
			return err
		}
	}
	return damage
}

// ZipDirectory is zip.NewReader, but returns ErrLimit for a directory that is too large to hold.
func ZipDirectory(r io.ReaderAt, size int64) (*zip.Reader, error) {
	metered := &meteredReader{ReaderAt: r, left: maxDirectory}
	directory, err := zip.NewReader(metered, size)
	metered.lifted = true
	return directory, err
}

// listZip reads the central directory. Members that stand before the first one that it lists, as in two
// zips joined together, are read from their local headers, and so is a zip that has lost its directory.
func listZip(r *io.SectionReader) ([]zipMember, error) {
	directory, err := ZipDirectory(r, r.Size())
	if errors.Is(err, ErrLimit) {
		return nil, err
	}
	if directory == nil {
		members, err := localMembers(r, r.Size())
		return members, cmp.Or(err, errors.New("its central directory is missing or damaged"))
	}
	members := make([]zipMember, 0, len(directory.File))
	first := r.Size()
	for _, file := range directory.File {
		offset, err := file.DataOffset()
		if err == nil {
			first = min(first, offset)
		}
		members = append(members, zipMember{&file.FileHeader, offset, err})
	}
	before, err := localMembers(r, first)
	return append(before, members...), err
}

// localMembers follows local headers from the start of the file, while their data starts before end.
func localMembers(r *io.SectionReader, end int64) (members []zipMember, err error) {
	var fixed [localHeaderLen]byte
	for at, held := int64(0), 0; ; {
		if _, err := r.ReadAt(fixed[:], at); err != nil || string(fixed[:4]) != localSignature {
			break
		}
		nameLen := int(le.Uint16(fixed[26:]))
		variable := make([]byte, nameLen+int(le.Uint16(fixed[28:])))
		offset := at + localHeaderLen + int64(len(variable))
		if _, err := r.ReadAt(variable, at+localHeaderLen); err != nil || offset >= end {
			break
		}
		if held >= maxDirectory {
			return members, errLargeDirectory
		}
		header := &zip.FileHeader{
			Name: string(variable[:nameLen]), Extra: variable[nameLen:], Flags: le.Uint16(fixed[6:]),
			Method: le.Uint16(fixed[8:]), CRC32: le.Uint32(fixed[14:]),
			CompressedSize64: uint64(le.Uint32(fixed[18:])), UncompressedSize64: uint64(le.Uint32(fixed[22:])),
		}
		header.ModifiedTime = le.Uint16(fixed[10:]) //nolint:staticcheck // ZipCrypto checks the raw field
		if header.Flags&flagDescriptor != 0 {
			readDescriptor(r, header, offset, end)
		}
		members = append(members, zipMember{FileHeader: header, offset: offset})
		held += 4*localHeaderLen + len(variable)
		at = extent.Index(r, localSignature, offset+int64(header.CompressedSize64), end)
	}
	return members, nil
}

// readDescriptor takes a member's sizes from behind its data.
func readDescriptor(r io.ReaderAt, header *zip.FileHeader, offset, end int64) {
	at := extent.Index(r, "PK\x07\x08", offset, end)
	header.CompressedSize64 = uint64(at - offset)
	var descriptor [16]byte
	if _, err := r.ReadAt(descriptor[:], at); err == nil {
		header.CRC32, header.UncompressedSize64 = le.Uint32(descriptor[4:]), uint64(le.Uint32(descriptor[12:]))
	}
}

// ErrOverlap marks a member whose data lies inside another's, as in a zip bomb that does not nest.
var ErrOverlap = errors.New("its data overlaps another member's")

func markOverlaps(members []zipMember, size int64) {
	slices.SortStableFunc(members, func(a, b zipMember) int { return cmp.Compare(a.offset, b.offset) })
	var reached int64
	for i := range members {
		member := &members[i]
		member.CompressedSize64 = min(member.CompressedSize64, uint64(size))
		switch {
		case member.err != nil || member.CompressedSize64 == 0:
		case member.offset < reached:
			member.err = ErrOverlap
		default:
			reached = member.offset + int64(member.CompressedSize64)
		}
	}
}

// extractAndClaim leaves over what a member's data holds behind the end of its compressed stream.
func (z *zipArchive) extractAndClaim(member zipMember, consume Consumer) (string, error) {
	z.unused = 0
	password, err := z.extract(member, consume)
	if member.err == nil {
		z.claims.Claim(KindOf(err), member.offset, int64(member.CompressedSize64)-z.unused)
	}
	return password, err
}

func (z *zipArchive) extract(member zipMember, consume Consumer) (password string, err error) {
	defer recoverDamage(&err)
	if member.err != nil {
		return "", member.err
	}
	data := func() *io.SectionReader {
		return io.NewSectionReader(z.file, member.offset, int64(member.CompressedSize64))
	}
	if member.Flags&flagEncrypted == 0 {
		return "", z.expand(member, member.Method, data(), true, consume)
	}
	if member.Flags&flagStrong != 0 {
		return "", fmt.Errorf("PKWARE strong encryption is %w", ErrUnsupported)
	}
	method, keyLen := member.Method, 0
	if method == methodAES {
		if method, keyLen, err = aesParameters(member.Extra); err != nil {
			return "", err
		}
	}
	if err := checkMethod(method); err != nil {
		return "", err
	}
	if member.offset+int64(member.CompressedSize64) > z.file.Size() {
		return "", io.ErrUnexpectedEOF
	}
	return z.keys.unlock(func(password string) error {
		var plain io.Reader
		var err error
		if keyLen > 0 {
			plain, err = openAES(data(), password, keyLen)
		} else {
			plain, err = openZipCrypto(data(), password, member.FileHeader)
		}
		if err != nil {
			return err
		}
		return z.expand(member, method, plain, keyLen == 0, consume)
	})
}

func checkMethod(method uint16) error {
	if slices.Contains([]uint16{zip.Store, zip.Deflate, methodDeflate64, methodBzip2, methodLZMA, methodZstd, methodXZ}, method) {
		return nil
	}
	return fmt.Errorf("zip compression method %d is %w", method, ErrUnsupported)
}

// expand decompresses a member. AES members carry an authentication code in place of a checksum.
func (z *zipArchive) expand(member zipMember, method uint16, packed io.Reader, hasCRC bool, consume Consumer) error {
	if member.CompressedSize64 == 0 {
		return consume(strings.NewReader(""))
	}
	z.in.reset(packed)
	content, err := z.decompressor(method, member.UncompressedSize64)
	if err != nil {
		return err
	}
	if closer, ok := content.(io.Closer); ok {
		defer closer.Close()
	}
	sum := crc32.NewIEEE()
	return consume(checkedReader{io.TeeReader(content, sum), func() error {
		used := z.in.used()
		if _, err := io.Copy(io.Discard, z.in); err != nil {
			return err
		}
		z.unused = z.in.counted.count - used
		if hasCRC && sum.Sum32() != member.CRC32 {
			return errChecksum
		}
		return nil
	}})
}

func (z *zipArchive) decompressor(method uint16, size uint64) (io.Reader, error) {
	switch method {
	case zip.Store:
		return z.in, nil
	case zip.Deflate:
		if resetter, ok := z.inflater.(flate.Resetter); ok {
			return z.inflater, resetter.Reset(z.in.Reader, nil)
		}
		z.inflater = flate.NewReader(z.in.Reader)
		return z.inflater, nil
	case methodDeflate64:
		return lz.NewDeflate64(z.in.Reader), nil
	case methodBzip2:
		return openStream("bzip2", z.in)
	case methodLZMA:
		return openZipLZMA(z.in.Reader, size, &z.windows)
	case methodZstd:
		return openStream("zstd", z.in)
	case methodXZ:
		return openStream("xz", z.in)
	}
	return nil, checkMethod(method)
}

type meteredReader struct {
	io.ReaderAt
	left int64
	// lifted ends the counting, after which several readers may use it at once.
	lifted bool
}

func (m *meteredReader) ReadAt(p []byte, offset int64) (int, error) {
	if !m.lifted {
		if m.left -= int64(len(p)); m.left < 0 {
			return 0, errLargeDirectory
		}
	}
	return m.ReaderAt.ReadAt(p, offset)
}
