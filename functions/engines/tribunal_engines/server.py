"""Answers requests on standard input, one at a time, and ends when that input closes.

A local parent names a scratch folder to remove at the end, and passes a pipe that closes when it dies.
"""

import contextlib
import faulthandler
import importlib
import json
import logging
import os
import queue
import shutil
import signal
import sys
import threading
from collections.abc import Callable
from dataclasses import dataclass
from typing import BinaryIO

from .protocol import VERSION, Reply, Request, ToolError, one_line

MAX_HEAP_BYTES = 4 << 30
# The caller stops a late engine. This much later, the engine stops itself.
GRACE_SECONDS = 5
LIFELINE = 3


@dataclass(frozen=True)
class Tool:
    # It is empty for a tool that runs a program.
    package: str
    module: str
    function: str
    # vivisect keeps state between programs, and so may an extractor, so those tools get a new process for each.
    warm: bool = True

    def load(self) -> Callable[[Request], object]:
        run: Callable[[Request], object] = getattr(importlib.import_module(self.module, __package__), self.function)
        return run


TOOLS = {
    "yara_scan": Tool("yara-x", ".yara_scan", "scan"),
    "yara_scan_members": Tool("yara-x", ".yara_members", "scan"),
    "yara_check": Tool("yara-x", ".yara_rules", "check"),
    "extract_vba": Tool("oletools", ".vba", "extract"),
    "capa": Tool("flare-capa", ".capabilities", "find", warm=False),
    "capa_check": Tool("flare-capa", ".capa_rules", "check", warm=False),
    "floss": Tool("flare-floss", ".hidden_strings", "recover", warm=False),
    "decompile_function": Tool("angr", ".decompiler", "decompile"),
    "unpack": Tool("", ".unpacker", "unpack"),
    "read_picture": Tool("", ".picture_text", "read"),
    "maco_extract": Tool("maco-extractor", ".extractors", "extract", warm=False),
}


def answer(request: Request) -> Reply:
    tool = TOOLS.get(request.tool)
    if request.version != VERSION or tool is None:
        return Reply("unavailable", "the engines are from another version of Tribunal")
    try:
        return Reply("ok", result=tool.load()(request), last=not tool.warm)
    except ToolError as error:
        return Reply(error.status, one_line(error), last=not tool.warm)
    except Exception as error:
        text = f"{type(error).__name__}: {error}"
        if request.sample:
            text = text.replace(request.sample, "the file")
        return Reply("failed", one_line(text), last=True)


def read_requests(source: BinaryIO, requests: "queue.Queue[bytes]") -> None:
    """Runs beside the work, so that the parent's death ends even a busy engine."""
    for line in source:
        requests.put(line)
    for scratch in sys.argv[1:]:
        shutil.rmtree(scratch, ignore_errors=True)
    os._exit(0)


def watch_lifeline(watching: bool) -> None:
    """YARA-X holds the interpreter's lock as it scans, so then it is the kernel that must end this process."""
    if sys.platform != "win32" and sys.argv[1:]:
        import ctypes
        import fcntl

        libc = ctypes.CDLL(None)
        libc.signal(signal.SIGIO, libc._exit)
        fcntl.fcntl(LIFELINE, fcntl.F_SETOWN, os.getpid())
        fcntl.fcntl(LIFELINE, fcntl.F_SETFL, os.O_ASYNC if watching else 0)


def limit_memory() -> None:
    if sys.platform == "linux":
        import resource

        with contextlib.suppress(ValueError, OSError):  # The limit may be lower already.
            resource.setrlimit(resource.RLIMIT_DATA, (MAX_HEAP_BYTES, MAX_HEAP_BYTES))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))


def main() -> None:
    # Libraries print and read as they please, so the protocol moves off the standard streams.
    source, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    logging.disable(logging.CRITICAL)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # What Ctrl-C means is for the parent to say.
    limit_memory()

    requests: queue.Queue[bytes] = queue.Queue()
    threading.Thread(target=read_requests, args=(source, requests), daemon=True).start()
    while True:
        request = Request(**json.loads(requests.get()))
        faulthandler.dump_traceback_later(request.seconds + GRACE_SECONDS, exit=True)
        watch_lifeline(True)
        reply = answer(request)
        watch_lifeline(False)
        faulthandler.cancel_dump_traceback_later()
        replies.write(reply.encode())
        replies.flush()


if __name__ == "__main__":
    main()
