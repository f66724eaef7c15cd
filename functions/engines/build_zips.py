"""Builds the engines' Lambda zips, and their manifest: python build_zips.py FOLDER [OPTIONAL_ENGINE...]."""

import hashlib
import json
import subprocess
import sys
import tempfile
import zipfile
from dataclasses import asdict, dataclass
from pathlib import Path

import bundle

HERE = Path(__file__).resolve().parent
PYTHON = "3.12"
# Amazon Linux 2023 has glibc 2.34.
PLATFORMS = ["manylinux2014_x86_64", *(f"manylinux_2_{minor}_x86_64" for minor in range(17, 35))]
MAX_UNPACKED_BYTES = 250 << 20
LEFT_OUT = {"__pycache__", "tests"}


@dataclass(frozen=True)
class Engine:
    name: str
    zip: str
    tools: list[str]
    memory_mb: int
    handler: str = "tribunal_engines.function.handle"
    runtime: str = f"python{PYTHON}"
    architecture: str = "x86_64"
    timeout_seconds: int = 300
    storage_mb: int = 2048


ENGINES = [
    Engine("yara", "yara.zip", ["yara_scan", "extract_vba"], memory_mb=2048),
    Engine("capa", "capa.zip", ["capa", "floss"], memory_mb=3008),
    Engine("unpacker", "unpacker.zip", ["unpack"], memory_mb=2048, storage_mb=6144),
    Engine("ocr", "ocr.zip", ["read_picture"], memory_mb=2048),
    Engine("maco", "maco.zip", ["maco_extract"], memory_mb=2048),
]
OPTIONAL = {"ocr", "maco"}
# An engine needs the first of its programs.
PROGRAMS = {"unpacker": ["7zip", "innoextract", "upx"], "ocr": ["tesseract"]}


def build(engine: Engine, folder: Path) -> bool:
    """Returns whether there is a zip."""
    programs: dict[Path, Path] = {}
    for name in PROGRAMS.get(engine.name, []):
        files = bundle.gather(name)
        if not files:
            print(f"The {engine.name} engine lacks {name}: install it, and build on Linux for x86-64", file=sys.stderr)
        programs |= files
        if not programs:
            return False
    requirements = HERE / "requirements" / f"{engine.name}.txt"
    server = sorted((HERE / "tribunal_engines").glob("*.py"))
    inputs = [Path(__file__), requirements, *server, *programs.values()]
    stamp = hashlib.sha256(b"".join(path.read_bytes() for path in inputs)).hexdigest().encode()
    target = folder / engine.zip
    if zipfile.is_zipfile(target):
        with zipfile.ZipFile(target) as built:
            if built.comment == stamp:
                return True

    print(f"Building {target}", file=sys.stderr)
    with tempfile.TemporaryDirectory(dir=folder) as scratch:
        packages = Path(scratch) / "packages"
        if not programs:
            install(requirements, packages)
        entries = programs | {path.relative_to(HERE): path for path in server}
        entries |= {path.relative_to(packages): path for path in packages.rglob("*") if path.is_file()}
        entries = {name: path for name, path in entries.items() if belongs(name)}
        size = sum(path.stat().st_size for path in entries.values())
        if size > MAX_UNPACKED_BYTES:
            sys.exit(f"{engine.name} unpacks to {size >> 20} MB, and Lambda allows 250; split the engine")
        write_zip(Path(scratch) / engine.zip, entries, stamp).replace(target)
    return True


def belongs(name: Path) -> bool:
    # Scripts name the interpreter that built them, and RECORD holds their hashes.
    return name.parts[0] != "bin" and name.name != "RECORD" and not LEFT_OUT.intersection(name.parts)


def install(requirements: Path, packages: Path) -> None:
    command = [sys.executable, "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--no-compile"]
    command += ["--require-hashes", "--no-deps", "--only-binary=:all:", "--root-user-action=ignore"]
    command += ["--implementation=cp", f"--python-version={PYTHON}", *(f"--platform={name}" for name in PLATFORMS)]
    if subprocess.run([*command, "--target", str(packages), "-r", str(requirements)], check=False).returncode:
        sys.exit(f"pip could not fetch {requirements.name}; this needs pip 22.1 or later, and a package index")


def write_zip(path: Path, entries: dict[Path, Path], stamp: bytes) -> Path:
    """The same inputs give the same bytes, so that a deployment sees no change."""
    with zipfile.ZipFile(path, "w") as archive:
        archive.comment = stamp
        for name, source in sorted(entries.items()):
            entry = zipfile.ZipInfo(name.as_posix())
            entry.create_system, entry.external_attr = 3, (0o100755 if name.parts[0] == "programs" else 0o100644) << 16
            archive.writestr(entry, source.read_bytes(), zipfile.ZIP_DEFLATED, compresslevel=3)
    return path


def main(folder: Path, wanted: list[str]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    if unknown := set(wanted) - OPTIONAL:
        sys.exit(f"{', '.join(sorted(unknown))} is no optional engine; choose from {', '.join(sorted(OPTIONAL))}")
    chosen = [engine for engine in ENGINES if engine.name in wanted or engine.name not in OPTIONAL]
    built = [engine for engine in chosen if build(engine, folder)]
    manifest = {"version": 1, "engines": [asdict(engine) for engine in built]}
    (folder / "manifest.json").write_text(json.dumps(manifest, indent=2) + "\n")


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:])
