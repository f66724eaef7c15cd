package container

import (
	"cmp"
	"slices"
	"strings"

	"tribunal/shared/coverage"
	"tribunal/shared/formats/archive"
	"tribunal/shared/formats/cpio"
	"tribunal/shared/formats/goobject"
	"tribunal/shared/formats/install"
	"tribunal/shared/formats/layout"
	"tribunal/shared/formats/marshal"
	"tribunal/shared/formats/msi"
	"tribunal/shared/formats/ole"
	"tribunal/shared/formats/pyinstaller"
	"tribunal/shared/formats/rpm"
	"tribunal/shared/tools/installer"
)

const maxCompiledModule = 64 << 20

func installerReaders() []reader {
	return []reader{
		{"msi", func(n *node) bool { return n.Subtype == "msi" }, (*tree).readDatabase},
		{"installer's data", ofType("nsis autoit"), func(t *tree, n *node) error { return t.visitPayloads(&program{node: n}) }},
		{"python modules", ofType("pyz"), func(t *tree, n *node) error {
			return pyinstaller.WalkModules(n, n.whole(), nil, &n.claims, t.memberVisitor(n))
		}},
		{"compiled python", ofType("pyc"), (*tree).readCompiledPython},
		{"rpm", ofType("rpm"), (*tree).readRPM},
		{"cpio", ofType("cpio"), func(t *tree, n *node) error { return cpio.Walk(n, n.Size, &n.claims, t.memberVisitor(n)) }},
		{"go object", ofType("goobject"), func(t *tree, n *node) error {
			taken, err := goobject.Read(n, n.Size)
			return cmp.Or(err, t.takeLayout(n, taken))
		}},
		{"crx", ofType("crx"), (*tree).readCRX},
	}
}

func (t *tree) memberVisitor(n *node) archive.Visitor {
	return func(entry archive.Entry) error { return t.visit(n, piece{Entry: entry}) }
}

// visitPayloads opens what a program's own code would unpack. The parts of the program that are a payload are then read.
func (t *tree) visitPayloads(p *program) error {
	payloads, failure := installer.Payloads(p.File)
	for _, payload := range payloads {
		if payload.Plan != nil {
			if err := t.visitPlan(p.node, payload.Plan); err != nil {
				return err
			}
		}
		if payload.Walk == nil {
			continue
		}
		p.parts = slices.DeleteFunc(p.parts, func(part layout.Part) bool {
			return part.Stored.Offset < payload.End() && payload.Offset < part.Stored.End()
		})
		failure = cmp.Or(payload.Walk(&p.claims, t.memberVisitor(p.node)), failure)
	}
	return failure
}

// visitManifests reads what an archive would run, if it is a package. A compressed one is read as the tar inside it.
func (t *tree) visitManifests(n *node) error {
	if !oneOf(n.FileType, "zip tar deb") || n.Subtype == "opendocument" {
		return nil
	}
	for _, plan := range install.OfArchive(n.FileType, n, n.Size) {
		if err := t.visitPlan(n, plan); err != nil {
			return err
		}
	}
	return nil
}

// visitPlan makes files of the code in a plan. The commands are read together, since one may run what another fetched.
func (t *tree) visitPlan(n *node, plan *install.Plan) error {
	installer.Observe(&t.Facts, plan, strings.Join(n.Path, " > "))
	t.addGap(n, plan.Unread...)
	commands := map[install.Language][]string{}
	for _, step := range plan.Steps {
		n.noteStarted(step)
		if step.Command != "" {
			commands[step.Language] = append(commands[step.Language], step.Command)
		}
		if err := t.visitCode(n, step.Hook+" script", step.Script, step.Language); err != nil {
			return err
		}
	}
	n.noteStarted(install.Step{File: plan.Kind + " commands"})
	for _, language := range []install.Language{install.Shell, install.Batch} {
		if err := t.visitCode(n, plan.Kind+" commands", strings.Join(commands[language], "\n"), language); err != nil {
			return err
		}
	}
	return t.visitCode(n, plan.Kind+" script", plan.Source, plainText)
}

// noteStarted remembers each word of a step that could name a file, so that such files get a pack before other scripts do.
func (n *node) noteStarted(step install.Step) {
	const longestCommand = 4096
	if n.started == nil {
		n.started = map[string]bool{}
	}
	n.started[baseName(step.File)], n.started[step.Hook+" script"] = true, true
	for word := range strings.FieldsFuncSeq(step.Command[:min(len(step.Command), longestCommand)], isBreak) {
		n.started[word], n.started[word+".js"] = true, true
	}
}

func isBreak(r rune) bool { return strings.ContainsRune(" \t\n;&|()\"'/\\", r) }

// isStartedByPackage is true of a script that a package above it names, and of the outline of such a compiled one.
func (n *node) isStartedByPackage() bool {
	name := baseName(n.Name)
	if n.parent.FileType == "pyc" {
		name = baseName(n.parent.Name)
	}
	for above := n.parent; above != nil && isText(n); above = above.parent {
		if above.started[name] {
			return true
		}
	}
	return false
}

// plainText is the language of a script that no reader knows, and that none should be guessed for.
const plainText install.Language = "txt"

func (t *tree) visitCode(n *node, name, source string, language install.Language) error {
	if strings.TrimSpace(source) == "" {
		return nil
	}
	p := pieceOf(name, strings.NewReader(source), spare)
	p.extension = string(language)
	return t.visit(n, p)
}

func (t *tree) readCompiledPython(n *node) error {
	module, end, err := marshal.ReadCompiled(t.load(n, maxCompiledModule))
	n.claims.Claim(coverage.Content, 0, int64(end))
	if module == nil {
		return err
	}
	source, unread := marshal.Outline(module)
	t.addGap(n, unread...)
	return cmp.Or(t.visitCode(n, "outline", source, install.Python), err)
}

func (t *tree) readRPM(n *node) error {
	header, err := rpm.Read(n, n.Size)
	if err != nil {
		return err
	}
	if err := t.visitPlan(n, header.Plan()); err != nil {
		return err
	}
	return t.takeLayout(n, header.Layout())
}

func (t *tree) readCRX(n *node) error {
	zip, err := install.ZipOfCRX(n, n.Size)
	if err != nil {
		return err
	}
	const fixedLen = 12 // the keys and signatures behind it are not checked, so they are left over
	n.claims.Claim(coverage.Structure, 0, fixedLen)
	return t.visitPart(n, layout.Part{Name: "extension", Stored: zip, Role: layout.Member})
}

// readDatabase visits the streams of a Windows Installer package. Each database in it has its strings as lines.
func (t *tree) readDatabase(n *node) error {
	file, err := ole.Open(n, n.Size)
	if err != nil {
		return err
	}
	defer func() { t.addGap(n, file.Unread...) }()
	file.ClaimTables(&n.claims)
	databases := 0
	for _, entry := range file.Entries {
		if !entry.IsStream {
			continue
		}
		const mostDatabases = 256
		stream := pieceOf(ole.InstallerName(entry.Path), file.ClaimStream(entry, &n.claims), spare)
		if ole.InstallerName(entry.Name()) == msi.DataStream && databases < mostDatabases {
			databases++
			if database, err := msi.Open(file, entry.Folder()); err == nil {
				if err := t.visitPlan(n, database.Plan()); err != nil {
					return err
				}
				stream = pieceOf(stream.Name, strings.NewReader(database.Text()), spare)
				stream.extension = string(plainText)
			}
		}
		if err := t.visit(n, stream); err != nil {
			return err
		}
	}
	return nil
}
