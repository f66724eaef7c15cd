"""Runs the programs that the installation found, or that the function's zip holds."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from .protocol import ToolError

BUNDLE = Path(__file__).resolve().parent.parent / "programs"
MAX_OUTPUT_BYTES = 64 << 20
WATCH_SECONDS = 0.25


@dataclass(frozen=True)
class Outcome:
    # None if it was stopped for writing too much.
    status: int | None
    output: str


def command(name: str) -> list[str]:
    # A bundled program brings its own loader, since Lambda's C library may be older than the one it was built for.
    if (BUNDLE / name).exists():
        return [str(BUNDLE / "lib" / "ld.so"), "--library-path", str(BUNDLE / "lib"), str(BUNDLE / name)]
    found = Path(sys.prefix) / "programs.json"
    path = json.loads(found.read_text()).get(name) if found.exists() else None
    if path is None or not Path(path).exists():
        raise ToolError("unavailable", f"the engine has no {name}")
    return [path]


def run(
    arguments: list[str], folder: Path, deadline: float, typed: str = "", is_too_much: Callable[[], bool] = bool
) -> Outcome:
    """Runs a program in the folder. The deadline is on the clock of time.monotonic."""
    log, keyboard = folder / "log", folder / "keyboard"
    keyboard.write_text(typed + "\n")
    environment = os.environ | {"LC_ALL": "C.UTF-8", "OMP_THREAD_LIMIT": "1"}
    if (BUNDLE / "tessdata").exists():
        environment["TESSDATA_PREFIX"] = str(BUNDLE / "tessdata")
    with log.open("w+b") as output, keyboard.open("rb") as source:
        process = subprocess.Popen(
            [*command(arguments[0]), *arguments[1:]],
            cwd=folder,
            env=environment,
            stdin=source,
            stdout=output,
            stderr=subprocess.STDOUT,
        )
        try:
            status = wait(process, deadline, lambda: log.stat().st_size > MAX_OUTPUT_BYTES or is_too_much())
        finally:
            process.kill()
            process.wait()
        output.seek(0)
        return Outcome(status, output.read(MAX_OUTPUT_BYTES).decode(errors="replace").replace("\r\n", "\n"))


def wait(process: "subprocess.Popen[bytes]", deadline: float, is_too_much: Callable[[], bool]) -> int | None:
    while time.monotonic() < deadline:
        try:
            return process.wait(WATCH_SECONDS)
        except subprocess.TimeoutExpired:
            if is_too_much():
                return None
    raise ToolError("failed", "its program ran out of time")
