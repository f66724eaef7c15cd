//go:build full

package installers

import (
	"image"
	"image/png"
	"os"
	"strings"
	"testing"

	"tribunal/shared/formats/media/mediatest"
	"tribunal/shared/tools/tooltest"
	"tribunal/specimens/installers"
)

const nsisScript = `Name Rates
OutFile made.exe
Section
SetOutPath $INSTDIR
File files/*
StrCpy $0 "..` + command + `"
StrCpy $0 $0 "" 2
ExecWait '"$SYSDIR\cmd.exe" /c $0'
nsExec::Exec /TIMEOUT=5 '$APPDATA\a.exe é'
WriteUninstaller un.exe
SectionEnd
Section Uninstall
SectionEnd
`

func TestNSISOfEachCompressionAndCharacterSet(t *testing.T) {
	targets := []string{"x86-ansi", "x86-unicode", "amd64-unicode"}
	for i, method := range []string{"zlib", "bzip2", "lzma", "/SOLID bzip2", "/SOLID lzma", "/SOLID zlib"} {
		t.Run(method, func(t *testing.T) {
			w := newWorkshop(t, "makensis", "7z")
			w.write("made.nsi", "\ufeff"+nsisScript)
			// A picture does not compress, which takes another path in each method.
			var picture strings.Builder
			must(0, png.Encode(&picture, &image.Gray{Pix: mediatest.Noise(300*300, 1), Stride: 300, Rect: image.Rect(0, 0, 300, 300)}))
			w.write("files/noise.png", picture.String())
			w.run(`makensis -V1 "-XTarget $TARGET" "-XSetCompressor $METHOD" made.nsi`, "TARGET="+targets[i%3], "METHOD="+method)
			r := w.read("made.exe").holds("files").runs(`ExecWait: "%WINDIR%\System32\cmd.exe" /c `+command, `nsExec::Exec: %APPDATA%\a.exe é`)
			r.hasNoGap()
			// 7-Zip puts the uninstaller together, and this version reads no 64-bit installer.
			if !strings.HasPrefix(targets[i%3], "amd64") {
				w.run("7z x -opeer '-x!un.exe' '-xr!un.exe' made.exe")
				r.holds("peer")
			}
		})
	}
}

func TestMSI(t *testing.T) {
	w := newWorkshop(t, "wixl", "msiextract")
	long := "var a = '" + strings.Repeat("rates ", 12_000) + "';"
	w.run(`"$PRODUCERS/package.sh" msi "$PWD/files" "$PWD/made.msi"; msiextract -C peer made.msi`, `EXTRA=<Property Id="SHELL" Value="cmd.exe"/>
		<Property Id="LONG" Value="`+long+`"/>
		<CustomAction Id="Start" Property="SHELL" ExeCommand="/c `+command+`"/>
		<InstallExecuteSequence><Custom Action="Start" After="InstallFiles"/></InstallExecuteSequence>`)
	w.read("made.msi").holds("files").holds("peer").runs(`Start: "cmd.exe" /c ` + command).hasNoGap()
}

func TestPyInstaller(t *testing.T) {
	w := newWorkshop(t, "pyinstaller")
	w.write("main.py", "import helper\n")
	w.write("helper.py", "import os\nos.system('"+command+"')\n")
	w.run("pyinstaller --log-level ERROR --onefile --add-data files/rates.txt:. main.py")
	r := w.read("dist/main").holds("files").runs("start: main.pyc")
	if !strings.Contains(r.code, "os.system('"+command+"')") {
		t.Error("the call was not put together")
	}
	r.hasNoGap()
}

func TestDotNetSingleFile(t *testing.T) {
	if os.Getenv("TRIBUNAL_TEST_DOTNET") == "" {
		tooltest.Missing(t, "$TRIBUNAL_TEST_DOTNET")
	}
	w := newWorkshop(t)
	w.write("main.cs", `System.Console.WriteLine("rates");`)
	w.write("nuget.config", "<configuration><packageSources><clear/></packageSources></configuration>")
	w.write("made.csproj", `<Project Sdk="Microsoft.NET.Sdk"><PropertyGroup>
		<OutputType>Exe</OutputType><TargetFramework>net8.0</TargetFramework><PublishSingleFile>true</PublishSingleFile><SelfContained>false</SelfContained>
		<UseCurrentRuntimeIdentifier>true</UseCurrentRuntimeIdentifier><EnableSingleFileAnalyzer>false</EnableSingleFileAnalyzer>
		<_RequiresILLinkPack>false</_RequiresILLinkPack><EnableRuntimePackDownload>false</EnableRuntimePackDownload></PropertyGroup></Project>`)
	w.run(`DOTNET_CLI_HOME="$PWD/home" "$TRIBUNAL_TEST_DOTNET" publish --disable-build-servers -o out; mkdir peer; cp bin/Release/*/*/made.dll peer`,
		"DOTNET_CLI_TELEMETRY_OPTOUT=1", "DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE=1", "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1")
	w.read("out/made").holds("peer").hasNoGap()
}

// No compiler of AutoIt is served, so an independent reader checks the files that the tests build.
func TestAutoItAsAnotherReaderHasIt(t *testing.T) {
	for _, version := range []string{"EA05", "EA06"} {
		w := newWorkshop(t, "autoit-ripper")
		w.write("made.a3x", installers.AutoIt(version, "rates.txt", installers.AutoItCompressed(version, strings.Repeat(command+"\n", 40)+".", 700), true))
		w.run("autoit-ripper made.a3x peer")
		w.read("made.a3x").holds("peer").hasNoGap()
	}
}

func TestAsar(t *testing.T) {
	w := newWorkshop(t, "asar")
	w.write("files/lib/main.js", "require('child_process').exec('"+command+"');\n")
	w.run("asar pack files made.asar")
	w.read("made.asar").holds("files").hasNoGap()
}

func TestSevenZipSelfExtractor(t *testing.T) {
	w := newWorkshop(t, "7z")
	w.write("start", installers.Program(";!@Install@!UTF-8!\nRunProgram=\""+command+"\"\n;!@InstallEnd@!\n"))
	w.run("7z a files.7z files; cat start files.7z >made.exe")
	w.read("made.exe").holds("files").runs("RunProgram: " + command).hasNoGap()
}
