package executable

import (
	"archive/zip"
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"tribunal/shared/coverage"
	"tribunal/shared/detect/cmdline"
	"tribunal/shared/detect/signs"
	"tribunal/shared/detect/traitbook"
	"tribunal/shared/detect/vocabulary"
	"tribunal/shared/formats/jar"
	"tribunal/shared/formats/java"
	"tribunal/shared/formats/pkcs7"
	"tribunal/shared/ioc"
	"tribunal/shared/text/distinct"
	"tribunal/shared/text/plural"
	"tribunal/shared/tools"
)

const (
	// maxJavaNames bounds the distinct strings, and the distinct methods, that are kept for listing.
	maxJavaNames = 200_000
	// maxJavaText bounds the bytes of distinct strings that are searched, and maxJavaCalls the references to methods.
	maxJavaText  = 32 << 20
	maxJavaCalls = 5_000_000
	// In a program of so few classes, capabilities that occur together are probably its purpose.
	maxSmallProgram = 20
)

// JARInfo is the output of jar_info.
type JARInfo struct {
	tools.Facts
	Manifest map[string]string `json:"manifest"`
	// Signers are named by the archive's signatures, which are not verified.
	Signers  []*pkcs7.Certificate `json:"unverified_signers,omitempty"`
	Embedded []Member             `json:"embedded,omitempty"`
	Strings  []string             `json:"strings"`
	// Decoded are the constants that are kept in a standard encoding, backwards, or under a key of one character.
	Decoded        []DecodedConstant `json:"decoded_strings,omitempty"`
	Methods        []string          `json:"referenced_methods"`
	Classes        []string          `json:"classes"`
	MoreIndicators []ioc.Sighting    `json:"more_indicators,omitempty"`
	Shortened
}

func jarInfo() tools.Tool {
	return tools.New(tools.Spec{
		Name: "jar_info", Version: "3", FileTypes: []string{"jar"},
		Description: "A Java archive's manifest, classes, string constants, the outside methods that it refers to, and embedded programs.",
	}, readJAR)
}

// jarScan gathers a JARInfo, one member at a time.
type jarScan struct {
	JARInfo
	memberSearch
	book     *traitbook.Book
	literals map[string]bool
	called   map[java.Member]bool
	// text and calls count towards their limits.
	text, calls int
}

func readJAR(ctx context.Context, f *tools.File, args filterArgs) (*JARInfo, error) {
	archive, err := openArchive(f)
	if err != nil {
		return nil, err
	}
	scan := &jarScan{memberSearch: memberSearch{archive: archive}, book: f.Vocabulary(), literals: map[string]bool{}, called: map[java.Member]bool{}}
	info := &scan.JARInfo
	info.Manifest, info.Signers = archive.Manifest(), archive.Signers()
	for _, member := range archive.Members {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		// The JVM also loads "Name.class/", which other readers take for a folder.
		if strings.HasSuffix(strings.TrimSuffix(member.Name, "/"), ".class") && member.UncompressedSize64 > 0 {
			scan.addClass(member)
		} else {
			scan.addResource(member)
		}
	}
	scan.conclude()

	if args.Contains != "" {
		info = &JARInfo{Strings: matching(info.Strings, args.Contains), Methods: matching(info.Methods, args.Contains), Classes: matching(info.Classes, args.Contains)}
		info.Summary = fmt.Sprintf("%s, %s and %s match.", plural.Count(len(info.Strings), "string"), plural.Count(len(info.Methods), "referenced method"), plural.Count(len(info.Classes), "class"))
	}
	cut := &info.Shortened
	info.Strings, info.Methods = fit(cut, "strings", clipped(info.Strings), 2*longList), fit(cut, "referenced_methods", info.Methods, longList)
	info.Decoded = fit(cut, "decoded_strings", info.Decoded, longList)
	info.Classes, info.Embedded = fit(cut, "classes", info.Classes, longList), fit(cut, "embedded", info.Embedded, shortList)
	return info, nil
}

func (s *jarScan) addClass(member *zip.File) {
	class, err := jar.ParseClass(s.archive.Whole(member))
	if err != nil {
		s.archive.Missing.Add(coverage.CutOff, "class %.80q was not read: %v", member.Name, err)
		return
	}
	s.Classes = append(s.Classes, class.Name)
	s.addCalls(class)
	s.addStrings(class)
}

func (s *jarScan) addCalls(class jar.Class) {
	if s.calls += len(class.Methods); s.calls > maxJavaCalls {
		s.archive.Missing.Add(coverage.Limit, "only the first %d references to methods were read", maxJavaCalls)
		return
	}
	for _, method := range class.Methods {
		if id := signs.Java(s.book).OfCall(method.Class, method.Name); id != "" {
			observe(&s.Facts, id, class.Name, method.String())
		}
		if len(s.called) < maxJavaNames {
			s.called[method] = true
		}
	}
}

func (s *jarScan) addStrings(class jar.Class) {
	var fresh []string
	for _, literal := range slices.Concat(class.Strings, s.decodeConstants(class)) {
		if literal == "" || s.literals[literal] {
			continue
		}
		if s.text += len(literal); s.text > maxJavaText {
			s.archive.Missing.Add(coverage.Limit, "only the first %d MB of string constants were read", maxJavaText>>20)
			break
		}
		if fresh = append(fresh, literal); len(s.literals) < maxJavaNames {
			s.literals[literal], s.Strings = true, append(s.Strings, literal)
		}
		if id := signs.Java(s.book).OfString(literal); id != "" {
			observe(&s.Facts, id, class.Name, literal)
		}
		if strings.Contains(literal, " ") {
			for _, trait := range cmdline.Traits(s.book, literal) {
				observe(&s.Facts, trait.ID, class.Name, trait.Values...)
			}
		}
	}
	s.indicators.search(class.Name, fresh...)
}

func (s *jarScan) addResource(member *zip.File) {
	found := s.inspect(member)
	isLibrary := slices.Contains([]string{".dll", ".so", ".dylib", ".jnilib"}, strings.ToLower(path.Ext(found.Name)))
	switch {
	case found.disguised():
		observe(&s.Facts, "java.disguised_code", "", found.Name)
	case isProgram(found.Content) && !isLibrary:
		observe(&s.Facts, "java.embedded_program", "", found.Name)
	case found.Content == "random":
		observe(&s.Facts, "java.random_member", "", found.Name)
	case found.Content == "zip":
		observe(&s.Facts, "java.nested_archive", "", found.Name)
	case !isProgram(found.Content) && !isArchive(found.Content) && found.Content != "class":
		return
	}
	s.Embedded = append(s.Embedded, found)
}

func (s *jarScan) conclude() {
	s.Classes = distinct.Sorted(s.Classes)
	for method := range s.called {
		if _, defined := slices.BinarySearch(s.Classes, method.Class); !defined {
			s.Methods = append(s.Methods, method.String())
		}
	}
	s.Methods = distinct.Sorted(s.Methods)
	about := vocabulary.Reader{Book: s.book}
	for _, name := range slices.Concat(s.Strings, s.Methods, s.Classes) {
		about.Add(name)
	}
	s.Traits = append(s.Traits, about.Traits()...)
	if max(len(s.called), len(s.literals)) == maxJavaNames {
		s.archive.Anomalies.Add("only the first %d strings and methods are counted and listed; the others were still searched", maxJavaNames)
	}
	s.Anomalies = s.archive.Anomalies
	s.Miss(s.archive.Missing...)
	s.MoreIndicators = s.indicators.report(&s.Facts, &s.Shortened)
	start := "no main class"
	if main := s.Manifest["main-class"]; main != "" {
		start = "the main class " + quoted(main)
		if len(s.Classes) <= maxSmallProgram {
			observe(&s.Facts, "java.small_program", "", main)
		}
	}
	s.Summary = fmt.Sprintf("Java archive with %s, %s, references to %s, and %s.", plural.Count(len(s.Classes), "class"),
		plural.Count(len(s.Strings), "string"), plural.Count(len(s.Methods), "outside method"), start)
}
