package install

import (
	"errors"
	"io"
	"path"
	"slices"
	"strings"

	"tribunal/shared/coverage"
	"tribunal/shared/formats/archive"
	"tribunal/shared/text"
)

const (
	maxManifest = 8 << 20
	// maxManifests bounds the bytes of manifests that are read in one package, and maxExpanded what a compressed one is searched to.
	maxManifests, maxExpanded = 64 << 20, 2 << 30
)

// The kinds of package.
const (
	NPM              = "npm"
	Wheel            = "Python wheel"
	SourceDist       = "Python source distribution"
	Debian           = "Debian"
	NuGet            = "NuGet"
	MSIX             = "MSIX"
	BrowserExtension = "browser extension"
	EditorExtension  = "editor extension"
)

// survey gathers the plans of one archive, member by member.
type survey struct {
	plans []*Plan
	// confirmed lists the kinds whose own manifest was met. A file such as tools/install.ps1 runs only in those.
	confirmed []string
	unread    coverage.Gaps
	bytesLeft int64
	isZip     bool
}

// member is a file of the archive. Its name has slashes, and is in lower case in parts.
type member struct {
	archive.Entry
	parts []string
}

// OfArchive reads the manifests of a zip, a Debian package or a tar, which may be compressed.
// It has a plan for each kind of package that the archive is. Damage to the archive is left for its own reader to state.
func OfArchive(format string, r io.ReaderAt, size int64) []*Plan {
	s := &survey{bytesLeft: maxManifests, isZip: format == "zip"}
	switch format {
	case "deb":
		_ = archive.Walk(format, r, size, nil, s.readDebianPart)
	case "zip", "tar":
		_ = archive.Walk(format, r, size, nil, s.visit)
	default:
		_ = walkCompressedTar(format, r, size, s.visit)
	}
	plans := slices.DeleteFunc(s.plans, func(plan *Plan) bool { return !slices.Contains(s.confirmed, plan.Kind) })
	if len(plans) > 0 {
		plans[0].Unread.Put(s.unread...)
	}
	return plans
}

func (s *survey) plan(kind string) *Plan {
	at := slices.IndexFunc(s.plans, func(plan *Plan) bool { return plan.Kind == kind })
	if at < 0 {
		at, s.plans = len(s.plans), append(s.plans, &Plan{Kind: kind})
	}
	return s.plans[at]
}

func (s *survey) confirm(kind string) *Plan {
	Note(&s.confirmed, kind)
	return s.plan(kind)
}

func newMember(entry archive.Entry) member {
	entry.Name = strings.TrimPrefix(path.Clean("/"+strings.ReplaceAll(entry.Name, `\`, "/")), "/")
	return member{entry, strings.Split(text.Lower(entry.Name), "/")}
}

func (m member) base() string { return m.parts[len(m.parts)-1] }

// is reports whether the member has the name, and lies in no more than so many folders.
func (m member) is(name string, folders int) bool {
	return m.base() == name && len(m.parts) <= folders+1
}

func (s *survey) visit(entry archive.Entry) error {
	m := newMember(entry)
	s.readNode(m)
	s.readPython(m)
	s.readExtension(m)
	s.readNuGet(m)
	s.readMSIX(m)
	return nil
}

// read returns a member's bytes, as far as they can be read.
func (s *survey) read(m member) (data []byte) {
	limit := min(maxManifest, s.bytesLeft)
	_, _ = m.Extract(func(content io.Reader) (err error) {
		data, err = io.ReadAll(io.LimitReader(content, limit+1))
		return err
	})
	if int64(len(data)) > limit {
		s.unread.Add(coverage.Limit, "a manifest is past the limit of %d MiB, so what it would run is not known", maxManifest>>20)
		data = data[:limit]
	}
	s.bytesLeft -= int64(len(data))
	return data
}

func (s *survey) text(m member) string {
	data := s.read(m)
	encoding, mark := text.Sniff(data)
	return encoding.Decode(data[mark:])
}

// walkCompressedTar reads a tar as it is expanded, and keeps none of it.
func walkCompressedTar(format string, r io.ReaderAt, size int64, visit archive.Visitor) error {
	return archive.Walk(format, r, size, nil, func(stream archive.Entry) error {
		_, err := stream.Extract(func(content io.Reader) error {
			return archive.WalkTarStream(io.LimitReader(content, maxExpanded), visit)
		})
		return err
	})
}

var errDone = errors.New("the rest is not needed")

// readDebianPart reads the archive of control files. Its scripts are members, which are read as any are.
func (s *survey) readDebianPart(entry archive.Entry) error {
	if !strings.HasPrefix(entry.Name, "control.tar") {
		return nil
	}
	control := strings.NewReader(string(s.read(newMember(entry))))
	visit := func(entry archive.Entry) error {
		switch m := newMember(entry); m.Name {
		case "control":
			fields := s.text(m)
			plan := s.confirm(Debian)
			plan.Name, plan.Version = field(fields, "Package"), field(fields, "Version")
		case "config", "preinst", "postinst", "prerm", "postrm":
			s.confirm(Debian).Add(Step{Hook: m.Name, File: m.Name})
		}
		return nil
	}
	format := map[string]string{".gz": "gzip", ".xz": "xz", ".zst": "zstd"}[path.Ext(entry.Name)]
	if format == "" {
		return errors.Join(archive.WalkTarStream(control, visit), errDone)
	}
	return errors.Join(walkCompressedTar(format, control, control.Size(), visit), errDone)
}

// fields returns the values of the lines that start with a name and a colon, up to the first empty line.
func fields(header, name string) (values []string) {
	for line := range strings.Lines(header) {
		if line = strings.TrimRight(line, "\r\n"); line == "" {
			break
		}
		if key, value, _ := strings.Cut(line, ":"); strings.EqualFold(key, name) {
			values = append(values, strings.TrimSpace(value))
		}
	}
	return values
}

func field(header, name string) string { return append(fields(header, name), "")[0] }
