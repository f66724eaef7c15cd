"""Reads the words in a picture with Tesseract. The picture comes as plain greys, which Go has decoded."""

import tempfile
import time
from pathlib import Path

from . import programs
from .protocol import Request, ToolError

MAX_CHARACTERS = 100_000


def read(request: Request) -> str:
    with tempfile.TemporaryDirectory() as name:
        folder, deadline = Path(name), time.monotonic() + request.seconds - 1
        if programs.run(["tesseract", request.sample, "words", "-l", "eng"], folder, deadline).status != 0:
            raise ToolError("failed", "Tesseract gave no text; it needs its data for English")
        return (folder / "words.txt").read_text(errors="replace")[:MAX_CHARACTERS]
