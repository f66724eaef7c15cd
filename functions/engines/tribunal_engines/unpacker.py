"""Opens one layer of a file with 7-Zip, innoextract or UPX, and writes its members to a tar archive."""

import re
import shutil
import stat
import tarfile
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from . import programs
from .protocol import Request, ToolError

MAX_PASSWORDS = 20
# What a format's own compressed records may take for each member.
RECORD_BYTES = 64
SPARE_SECONDS = 15


@dataclass(frozen=True)
class Problem:
    """A gap, with one of the causes of shared/coverage."""

    cause: str
    detail: str


@dataclass
class Range:
    offset: int = 0
    size: int = 0


@dataclass
class Extraction:
    archive: Range = field(default_factory=Range)
    packed_bytes: int = 0
    password: str = ""
    problems: list[Problem] = field(default_factory=list)


PAST_LIMIT = Problem("limit", "what it expands to is past the limit")
LOCKED = Problem("locked", "it is locked, and no password that was tried opens it")


class Job:
    def __init__(self, request: Request, folder: Path) -> None:
        self.request, self.folder, self.members = request, folder, folder / "members"
        self.deadline = time.monotonic() + request.seconds - SPARE_SECONDS
        self.result = Extraction()
        # The names as the archive has them, by those that are safe to write.
        self.names: dict[str, str] = {}
        # The targets of the links that are listed and not written.
        self.links: dict[str, str] = {}
        # 7-Zip goes by a name's extension too, and names a lone stream after it.
        self.sample = str(shutil.copyfile(request.sample, folder / "content"))
        self.members.mkdir()

    def run(self, *arguments: str, typed: str = "") -> programs.Outcome:
        return programs.run(list(arguments), self.folder, self.deadline, typed, self.is_too_much)

    def is_too_much(self) -> bool:
        try:
            sizes = [path.lstat().st_size for path in self.members.rglob("*")]
        except OSError:  # The program has just renamed something.
            return False
        return sum(sizes) > self.request.max_bytes or len(sizes) > 2 * self.request.max_files

    def note(self, outcome: programs.Outcome, failure: Problem) -> None:
        if outcome.status != 0:
            self.result.problems.append(PAST_LIMIT if outcome.status is None else failure)

    def write_members(self) -> list[int]:
        """Returns the members' sizes."""
        sizes: list[int] = []
        room = self.request.max_bytes
        with tarfile.open(self.request.output, "w", format=tarfile.PAX_FORMAT) as archive:
            for path in walk(self.members):
                written = path.relative_to(self.members).as_posix()
                member, facts = tarfile.TarInfo(self.names.get(written, written)), path.lstat()
                if room < facts.st_size or len(sizes) == self.request.max_files:
                    self.result.problems = [PAST_LIMIT]
                    continue
                if stat.S_ISREG(facts.st_mode):
                    member.size = facts.st_size
                    path.chmod(0o600)
                    with path.open("rb") as content:
                        archive.addfile(member, content)
                else:
                    member.type, member.linkname = tarfile.SYMTYPE, str(path.readlink()) if path.is_symlink() else ""
                    archive.addfile(member)
                path.unlink()
                sizes.append(member.size)
                room -= member.size
            for name, target in list(self.links.items())[: self.request.max_files]:
                member = tarfile.TarInfo(name)
                member.type, member.linkname = tarfile.SYMTYPE, target
                archive.addfile(member)
        return sizes


def walk(top: Path) -> Iterator[Path]:
    """Yields all but folders, in order, and follows no link."""
    pending = [top]
    while pending:
        path = pending.pop()
        if path.is_symlink() or not path.is_dir():
            yield path
        else:
            path.chmod(0o700)
            pending += sorted(path.iterdir(), reverse=True)


def fields_of(block: str) -> dict[str, str]:
    return dict(re.findall(r"^([\w ]+?) = (.*)$", block, re.MULTILINE))


def number(fields: dict[str, str], name: str) -> int:
    value = fields.get(name, "")
    return int(value) if value.isdecimal() else 0


def is_file(item: dict[str, str]) -> bool:
    return item.get("Folder") != "+" and not item.get("Attributes", "").startswith("D")


def with_7zip(job: Job) -> None:
    # The type * opens the outer layer alone, so that each inner one is a file of the tree with an account of its own.
    listing = job.run("7zip", "l", "-slt", "-t*", "--", job.sample)
    head, _, body = listing.output.partition("\n----------\n")
    whole = fields_of(head.partition("\n--\n")[2])
    items = [item for item in map(fields_of, body.split("\n\n")) if "Path" in item and is_file(item)]
    if "Type" not in whole:
        job.result.problems.append(Problem("unsupported", "7-Zip does not open it"))
        job.write_members()
        return
    job.result.archive = Range(
        number(whole, "Offset"), number(whole, "Physical Size") or Path(job.sample).stat().st_size
    )
    for item in items:
        job.names["/".join(part for part in item["Path"].split("/") if part not in ("", ".", ".."))] = item["Path"]
        if item.get("Symbolic Link"):
            job.links[item["Path"]] = item["Symbolic Link"]

    is_locked = any(item.get("Encrypted") == "+" for item in items)
    for password in [*job.request.passwords[:MAX_PASSWORDS], ""] if is_locked else [""]:
        list(walk(job.members))  # This makes the folders removable.
        shutil.rmtree(job.members)
        job.members.mkdir()
        # No link is made: one is left out, or becomes a plain file that holds its target.
        outcome = job.run(
            "7zip", "x", "-t*", "-aou", "-snl-", "-bd", "-mmt1", "-omembers", "--", job.sample, typed=password
        )
        if not outcome.status:
            job.result.password = password
            break
    if "Unsupported Method" in outcome.output:
        job.note(outcome, Problem("unsupported", "7-Zip lacks its compression or its cipher"))
    else:
        job.note(outcome, LOCKED if is_locked else Problem("cut_off", "7-Zip finds it damaged or cut off"))

    sizes = job.write_members()
    if not job.result.problems and sum(sizes) < sum(
        number(item, "Size") for item in items if not item.get("Symbolic Link")
    ):
        job.result.problems.append(Problem("cut_off", "7-Zip lists more than it extracts"))
    packed = [number(item, "Packed Size") or number(item, "Size") for item in items]
    job.result.packed_bytes = min(sum(packed) or sum(sizes), sum(sizes)) + RECORD_BYTES * len(sizes)


def with_innoextract(job: Job) -> None:
    outcome = job.run("innoextract", "--silent", "--collisions=rename", "--no-gog-galaxy", "-d", "members", job.sample)
    job.note(
        outcome, Problem("unsupported", "innoextract does not open it: it is locked, damaged or of a later version")
    )
    job.result.packed_bytes = sum(job.write_members())


def with_upx(job: Job) -> None:
    outcome = job.run("upx", "-d", "-q", "-o", "members/unpacked program", job.sample)
    job.note(outcome, Problem("opaque", "it has the marks of UPX, which does not unpack it"))
    job.result.packed_bytes = sum(job.write_members())


def unpack(request: Request) -> Extraction:
    program = {"7zip": with_7zip, "innoextract": with_innoextract, "upx": with_upx}.get(request.program)
    if program is None:
        raise ToolError("unavailable", "the engines are from another version of Tribunal")
    with tempfile.TemporaryDirectory() as folder:
        job = Job(request, Path(folder))
        program(job)
    return job.result
