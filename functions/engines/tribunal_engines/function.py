"""The Lambda handler: fetches what a request links to, and hands it to a server in a child process."""

import hashlib
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import threading
import urllib.error
import urllib.request
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from .protocol import VERSION, Reply, Request, ToolError

MAX_DOWNLOAD_BYTES = 1 << 30
DOWNLOAD_SECONDS = 30
KEPT_RULE_SETS = 3


class Child:
    """A server that stays warm between invocations. It is not given the function's credentials."""

    def __init__(self, scratch: Path) -> None:
        environment = {name: os.environ[name] for name in ("PATH", "LD_LIBRARY_PATH") if name in os.environ}
        environment |= {
            "PYTHONPATH": str(Path(__file__).parent.parent),
            "PYTHONHASHSEED": "0",
            "PYTHONUTF8": "1",
            # The function's own folder is read-only, and compiling capa's modules takes seconds.
            "PYTHONPYCACHEPREFIX": str(scratch.parent / "bytecode"),
            "HOME": str(scratch),
            "TMPDIR": str(scratch),
        }
        command = [sys.executable, "-s", "-m", "tribunal_engines.server"]
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=environment)

    def ask(self, request: Request) -> Reply:
        assert self.process.stdin and self.process.stdout
        timer = threading.Timer(request.seconds, self.process.kill)
        timer.start()
        try:
            self.process.stdin.write(json.dumps(asdict(request)).encode() + b"\n")
            self.process.stdin.flush()
            return Reply(**json.loads(self.process.stdout.readline()))
        except (OSError, ValueError):
            code = self.process.wait()
            timer.join(0.1)
            cause = f"it crashed (status {code})" if timer.is_alive() else f"it was stopped after {request.seconds} s"
            return Reply("failed", cause, last=True)
        finally:
            timer.cancel()

    def stop(self) -> None:
        self.process.kill()
        self.process.wait()


class Function:
    def __init__(self, root: Path) -> None:
        self.scratch, self.cache = root / "scratch", root / "rules"
        self.child: Child | None = None

    def answer(self, request: Request) -> Reply:
        # /tmp outlives an invocation, even one that Lambda cut short, and no sample may meet the next.
        shutil.rmtree(self.scratch, ignore_errors=True)
        self.scratch.mkdir(parents=True)
        try:
            local = self.localise(request)
            reply = self.ask(local)
            if request.output and reply.status == "ok":
                upload(Path(local.output), request.output)
            return reply
        except ToolError as error:
            return Reply(error.status, str(error))
        finally:
            shutil.rmtree(self.scratch, ignore_errors=True)

    def localise(self, request: Request) -> Request:
        sample = self.scratch / "sample"
        if download(request.sample, sample, "sample") != request.sha256:
            raise ToolError("failed", "the sample that was fetched has another digest")
        request = replace(request, sample=str(sample), cache="", output=str(self.scratch / "output"))
        if not request.rules:
            return request
        if not re.fullmatch("[0-9a-f]{64}", request.rules_digest):
            raise ToolError("failed", "the digest of the rules is malformed")
        folder = self.cache / request.rules_digest
        archive = folder / "rules.zip"
        if not archive.exists():
            download(request.rules, self.scratch / "rules", "rules")
            folder.mkdir(parents=True, exist_ok=True)
            (self.scratch / "rules").replace(archive)
        os.utime(folder)
        for stale in sorted(self.cache.iterdir(), key=lambda path: path.stat().st_mtime)[:-KEPT_RULE_SETS]:
            shutil.rmtree(stale)
        return replace(request, rules=str(archive), cache=str(folder))

    def ask(self, request: Request) -> Reply:
        if self.child is None or self.child.process.poll() is not None:
            self.child = Child(self.scratch)
        reply = self.child.ask(request)
        if reply.last:
            self.child.stop()
        return reply


def download(url: str, path: Path, what: str) -> str:
    """Returns the SHA-256. Errors leave out the URL, since it is a credential."""
    if not url.startswith(("https://", "http://")):
        raise ToolError("failed", f"the link to the {what} is not an HTTP URL")
    digest = hashlib.sha256()
    try:
        with urllib.request.urlopen(url, timeout=DOWNLOAD_SECONDS) as response, path.open("wb") as file:
            while chunk := response.read(1 << 20):
                digest.update(chunk)
                file.write(chunk)
                if file.tell() > MAX_DOWNLOAD_BYTES:
                    raise ToolError("failed", f"the link to the {what} gave over {MAX_DOWNLOAD_BYTES >> 20} MB")
            if response.length:
                raise ToolError("failed", f"fetching the {what} was cut short")
    except urllib.error.HTTPError as error:
        raise ToolError("failed", f"fetching the {what} gave HTTP {error.code}") from None
    except OSError as error:
        raise ToolError("failed", f"fetching the {what} failed ({type(error).__name__})") from None
    return digest.hexdigest()


def upload(path: Path, url: str) -> None:
    if not url.startswith(("https://", "http://")):
        raise ToolError("failed", "the link to the output is not an HTTP URL")
    headers = {"Content-Length": str(path.stat().st_size), "Content-Type": "application/octet-stream"}
    try:
        with path.open("rb") as file:
            urllib.request.urlopen(
                urllib.request.Request(url, file, headers, method="PUT"), timeout=DOWNLOAD_SECONDS
            ).close()
    except OSError as error:
        raise ToolError("failed", f"storing the output failed ({type(error).__name__})") from None


FUNCTION = Function(Path(tempfile.gettempdir()) / "tribunal-engines")


def handle(event: dict[str, Any], _context: object) -> dict[str, Any]:
    if event.get("version") != VERSION:
        return asdict(Reply("unavailable", "the engines are from another version of Tribunal"))
    return asdict(FUNCTION.answer(Request(**event)))
