"""Runs the user's MACO extractors. They are the user's own code, and get the sample only as data."""

import importlib
import inspect
import io
import sys
import tempfile
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from maco.exceptions import AnalysisAbortedException
from maco.extractor import Extractor

from .protocol import Request, one_line

MAX_SETTINGS = 500
MAX_VALUE = 2000
PACKAGE = "user"


@dataclass(frozen=True)
class Setting:
    # The path of the value in MACO's model, without the places in lists: http.uri.
    field: str
    value: str


@dataclass(frozen=True)
class Find:
    extractor: str
    settings: list[Setting]


@dataclass
class Findings:
    extractors: int = 0
    finds: list[Find] = field(default_factory=list)
    broken: list[str] = field(default_factory=list)


def flatten(path: str, value: object) -> Iterator[Setting]:
    if isinstance(value, dict):
        for name, inner in value.items():
            yield from flatten(f"{path}.{name}".lstrip("."), inner)
    elif isinstance(value, list | tuple):
        for inner in value:
            yield from flatten(path, inner)
    elif isinstance(value, bytes):
        yield Setting(path, "hex:" + value[: MAX_VALUE // 2].hex())
    elif value is not None:
        yield Setting(path, str(getattr(value, "value", value))[:MAX_VALUE])


def classes_in(name: str) -> list[type]:
    found = inspect.getmembers(importlib.import_module(name), inspect.isclass)
    # One without a family is a base for others.
    return [
        kind
        for _, kind in found
        if issubclass(kind, Extractor) and kind.__module__ == name and getattr(kind, "family", None)
    ]


def apply(kind: type, data: bytes) -> Find | None:
    extractor = kind()
    matches = extractor.yara_compiled.match(data=data)
    try:
        model = extractor.run(io.BytesIO(data), matches) if matches else None
    except AnalysisAbortedException:
        return None
    if model is None:
        return None
    settings = flatten("", model.model_dump(exclude_defaults=True))
    return Find(kind.__name__, list(dict.fromkeys(settings))[:MAX_SETTINGS])


def extract(request: Request) -> Findings:
    findings, data = Findings(), Path(request.sample).read_bytes()
    with tempfile.TemporaryDirectory() as folder, zipfile.ZipFile(request.rules) as archive:
        archive.extractall(folder)

        def fail(name: str, error: BaseException) -> None:
            findings.broken.append(one_line(f"{name}: {type(error).__name__}: {error}".replace(folder, "")))

        # The second lets an extractor import its neighbours by their own names.
        sys.path += [folder, str(Path(folder) / PACKAGE)]
        for path in sorted(Path(folder).rglob("*.py")):
            parts = path.relative_to(folder).with_suffix("").parts
            try:
                kinds = classes_in(".".join(parts).removesuffix(".__init__"))
            except (Exception, SystemExit) as error:
                fail("/".join(parts[1:]) + ".py", error)
                continue
            for kind in kinds:
                findings.extractors += 1
                try:
                    findings.finds += filter(None, [apply(kind, data)])
                except (Exception, SystemExit) as error:
                    fail(kind.__name__, error)
    return findings
