//go:build full

package installers

import "testing"

func TestNPM(t *testing.T) {
	w := newWorkshop(t, "npm")
	w.write("files/package.json", `{"name": "rates", "version": "1.0.0", "scripts": {"postinstall": "`+command+`", "test": "jest"}}`)
	w.run("npm pack --silent --ignore-scripts ./files")
	w.read("*.tgz").holds("files").runs("postinstall: " + command).hasNoGap()
}

func TestPythonDistributions(t *testing.T) {
	w := newWorkshop(t, "pyproject-build")
	const line = "import sys; sys.flags.debug and print('" + command + "')"
	w.write("files/rates.pth", line+"\n")
	w.write("files/MANIFEST.in", "include rates.*\n")
	w.write("files/pyproject.toml", "[build-system]\nrequires = ['setuptools']\nbuild-backend = 'setuptools.build_meta'\n")
	w.write("files/setup.py", "from setuptools import setup\nsetup(name='rates', version='1', py_modules=[], data_files=[('lib', ['rates.pth'])])\n")
	w.run("cp -r files project; pyproject-build --no-isolation --outdir . project")
	w.read("*.whl").runs("every start of Python: " + line).hasNoGap()
	w.read("*.tar.gz").holds("files").runs("build back end: setuptools.build_meta", "every start of Python: "+line, "build: rates-1/setup.py").hasNoGap()
}

func TestDebianOfEachCompression(t *testing.T) {
	for _, method := range []string{"none", "gzip", "xz", "zstd"} {
		w := newWorkshop(t, "dpkg-deb")
		w.write("files/DEBIAN/control", "Package: rates\nVersion: 1\nArchitecture: all\nMaintainer: Example <a@example.org>\nDescription: rates\n")
		w.write("files/DEBIAN/postinst", "#!/bin/sh\n"+command+"\n")
		w.run("dpkg-deb -Z" + method + " --build files made.deb")
		w.read("made.deb").holds("files").runs("postinst: postinst").hasNoGap()
	}
}

func TestRPMOfEachCompression(t *testing.T) {
	for _, payload := range []string{"w6.gzdio", "w9.bzdio", "w2.xzdio", "w3.zstdio", "w2.lzdio"} {
		w := newWorkshop(t, "rpmbuild")
		w.run(`"$PRODUCERS/package.sh" rpm "$PWD/files" "$PWD/made.rpm"`, "PAYLOAD="+payload,
			"EXTRA=%post\n"+command+"\n%postun -p /sbin/ldconfig\n%triggerin -p /usr/bin/python3 -- bash\nprint(1)")
		w.read("made.rpm").holds("files").runs("post: "+command, "postun: /sbin/ldconfig", "trigger: print(1)").hasNoGap()
	}
}

func TestCPIOOfEachFormat(t *testing.T) {
	for _, format := range []string{"newc", "crc", "odc", "bin"} {
		w := newWorkshop(t, "cpio")
		w.write("files/sub/odd.txt", "seven..")
		w.run("ln -s rates.txt files/link; find files | cpio -o -H " + format + " >made.cpio")
		w.read("made.cpio").holds("files").hasNoGap()
	}
}

func TestChromiumExtension(t *testing.T) {
	w := newWorkshop(t, "chromium")
	w.write("files/manifest.json", `{"manifest_version": 3, "name": "Rates", "version": "1", "background": {"service_worker": "worker.js"}}`)
	w.write("files/worker.js", "console.log('"+command+"');\n")
	w.run(`chromium --headless --disable-background-networking --user-data-dir="$PWD/profile" --pack-extension="$PWD/files" $([ "$(id -u)" != 0 ] || echo --no-sandbox)`)
	w.read("files.crx").holds("files").runs("background: worker.js").hasNoGap()
}

func TestGoArchive(t *testing.T) {
	w := newWorkshop(t, "go")
	w.run(`cp "$(go list -export -f '{{.Export}}' go/types)" made.a`)
	w.read("made.a").hasNoGap()
}
