"""Gathers programs of this machine for a Lambda zip, with every library that they load and the loader itself."""

import platform
import re
import shutil
import subprocess
import sys
from pathlib import Path

COMMANDS = {"7zip": ["7zz"], "innoextract": ["innoextract"], "upx": ["upx", "upx-ucl"], "tesseract": ["tesseract"]}
FOLDER = Path("programs")


def output_of(*command: str) -> str:
    return subprocess.run(command, capture_output=True, text=True, check=False).stdout


def gather(name: str) -> dict[Path, Path]:
    """Returns the files by their names in the zip, or none if there is no such program that Lambda could run."""
    path = next(filter(None, map(shutil.which, COMMANDS[name])), None)
    if path is None or (sys.platform, platform.machine()) != ("linux", "x86_64"):
        return {}
    loaded = output_of("ldd", path)
    loader = re.search(r"^\s*(/\S*/ld-\S+)", loaded, re.MULTILINE)
    if loader is None:
        return {}
    files = {FOLDER / name: Path(path), FOLDER / "lib" / "ld.so": Path(loader[1])}
    files |= {FOLDER / "lib" / library: Path(found) for library, found in re.findall(r"(\S+) => (/\S+)", loaded)}
    if name == "tesseract":
        data = re.search(r'"(.+)"', output_of(path, "--list-langs"))
        if data is None:
            return {}
        files[FOLDER / "tessdata" / "eng.traineddata"] = Path(data[1]) / "eng.traineddata"
    return files
