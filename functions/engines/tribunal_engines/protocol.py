"""Requests and replies, each one line of JSON. shared/tools/engine/python/protocol.go is the other side."""

import json
from dataclasses import asdict, dataclass, field
from typing import Any

VERSION = 1
# Lambda allows 6 MB, and its runtime encodes the reply again.
MAX_REPLY_BYTES = 4 << 20
MAX_MESSAGE = 300


@dataclass(frozen=True)
class Request:
    """Locations are paths for the server, and URLs for the Lambda function."""

    version: int
    tool: str
    seconds: int
    sample: str = ""
    sha256: str = ""
    rules: str = ""
    rules_digest: str = ""
    cache: str = ""
    address: int = 0
    output: str = ""
    program: str = ""
    passwords: list[str] = field(default_factory=list)
    max_bytes: int = 0
    max_files: int = 0


@dataclass(frozen=True)
class Reply:
    status: str
    message: str = ""
    result: Any = None
    # The process takes no more requests.
    last: bool = False

    def encode(self) -> bytes:
        line = json.dumps(asdict(self), separators=(",", ":")).encode()
        if len(line) > MAX_REPLY_BYTES:
            return Reply("failed", f"its reply is over {MAX_REPLY_BYTES >> 20} MB", last=self.last).encode()
        return line + b"\n"


@dataclass(frozen=True, order=True)
class BrokenRule:
    file: str
    line: int
    message: str


@dataclass
class RuleReport:
    rules: int = 0
    broken: list[BrokenRule] = field(default_factory=list)


class ToolError(Exception):
    """A reason for giving no result, with one of the statuses of shared/tools."""

    def __init__(self, status: str, message: str) -> None:
        super().__init__(message)
        self.status = status


def one_line(text: object) -> str:
    return " ".join(str(text).split())[:MAX_MESSAGE]
