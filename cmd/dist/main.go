// Command dist builds the release archives and their checksums, with nothing but Go.
package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"errors"
	"flag"
	"fmt"
	"io"
	"io/fs"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"tribunal/shared/version"
)

const program = "./cmd/tribunal"

var everyPlatform = []string{"linux/amd64", "linux/arm64", "darwin/amd64", "darwin/arm64", "windows/amd64"}

func main() {
	number := flag.String("version", version.Number, "the release's version")
	out := flag.String("out", "dist", "the folder to write to")
	flag.Parse()
	platforms := flag.Args()
	if len(platforms) == 0 {
		platforms = everyPlatform
	}
	if err := release(*out, *number, platforms); err != nil {
		log.Fatal(err)
	}
}

func release(out, number string, platforms []string) error {
	if err := os.MkdirAll(out, 0o755); err != nil {
		return err
	}
	var sums bytes.Buffer
	for _, platform := range platforms {
		name, archive, err := build(number, platform)
		if err == nil {
			err = os.WriteFile(filepath.Join(out, name), archive, 0o644)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", platform, err)
		}
		fmt.Fprintf(&sums, "%x  %s\n", sha256.Sum256(archive), name)
		fmt.Println(filepath.Join(out, name))
	}
	return os.WriteFile(filepath.Join(out, "SHA256SUMS"), sums.Bytes(), 0o644)
}

func build(number, platform string) (name string, archive []byte, err error) {
	system, architecture, _ := strings.Cut(platform, "/")
	staging, err := os.MkdirTemp("", "tribunal-dist-")
	if err != nil {
		return "", nil, err
	}
	defer os.RemoveAll(staging)
	name = fmt.Sprintf("tribunal_%s_%s_%s", number, system, architecture)
	folder := filepath.Join(staging, name)
	compile := exec.Command("go", "build", "-trimpath", "-ldflags", "-s -w -X tribunal/shared/version.Number="+number, "-o", folder+string(filepath.Separator), program)
	compile.Env, compile.Stderr = append(os.Environ(), "CGO_ENABLED=0", "GOOS="+system, "GOARCH="+architecture), os.Stderr
	if err := compile.Run(); err != nil {
		return "", nil, err
	}
	terms, err := licences(compile.Env)
	err = errors.Join(err, os.WriteFile(filepath.Join(folder, "THIRD-PARTY-LICENSES"), terms, 0o644))
	for _, document := range []string{"README.md", "LICENSE", "NOTICE"} {
		text, readErr := os.ReadFile(document)
		err = errors.Join(err, readErr, os.WriteFile(filepath.Join(folder, document), text, 0o644))
	}
	if err != nil {
		return "", nil, err
	}
	extension, write := ".tar.gz", writeTar
	if system == "windows" {
		extension, write = ".zip", writeZip
	}
	var packed bytes.Buffer
	err = write(&packed, os.DirFS(staging))
	return name + extension, packed.Bytes(), err
}

func writeTar(w io.Writer, files fs.FS) error {
	compressed := gzip.NewWriter(w)
	archive := tar.NewWriter(compressed)
	return errors.Join(archive.AddFS(files), archive.Close(), compressed.Close())
}

func writeZip(w io.Writer, files fs.FS) error {
	archive := zip.NewWriter(w)
	return errors.Join(archive.AddFS(files), archive.Close())
}
