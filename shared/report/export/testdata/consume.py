"""Gives each bundle under a folder to the programs that users would give it to. Nothing here uses the network."""

import csv
import json
import sqlite3
import sys
from contextlib import closing
from pathlib import Path

import yara_x
from misp_stix_converter import ExternalSTIX2toMISPParser
from sigma.collection import SigmaCollection
from stix2 import parse
from stix2validator import ValidationOptions, validate_string


def check_stix(bundle: Path) -> str:
    text = (bundle / "stix.json").read_text()
    result = validate_string(text, ValidationOptions(version="2.1"))
    assert result.is_valid and not result.errors, [str(error) for error in result.errors]
    # A validator that cannot find its schemas passes everything.
    assert not validate_string(text.replace('"product"', '"produce"'), ValidationOptions(version="2.1")).is_valid

    parser = ExternalSTIX2toMISPParser()
    parser.load_stix_bundle(parse(text, allow_custom=False))
    parser.parse_stix_bundle()
    assert not parser.errors, dict(parser.errors)
    event = parser.misp_event
    values = {a.value for a in event.attributes} | {a.value for o in event.objects for a in o.attributes}
    with (bundle / "iocs.csv").open() as table:
        for row in csv.DictReader(table):
            # MISP gets a path in parts, a key with its hive spelled out, and the hostile mutex as a pattern.
            if row["type"] in ("file_path", "registry_key"):
                tail = row["value"].rstrip("\\").rsplit("\\", 1)[-1]
                assert any(tail in str(value) for value in values), (tail, values)
            elif row["type"] in ("user_agent", "uri_path", "port", "key"):
                assert any(row["value"] in str(value) for value in values), (row["value"], values)
            elif "HYPERLINK" not in row["value"]:
                assert row["value"] in values, (row["value"], values)
    return f"{len(json.loads(text)['objects'])} STIX objects, {len(values)} MISP values"


def check_drafts(bundle: Path) -> list[str]:
    checked = []
    for path in sorted(bundle.glob("detections/*.yar")):
        matches = yara_x.compile(path.read_text()).scan((bundle / "sample").read_bytes()).matching_rules
        assert len(matches) == 1 and all(pattern.matches for pattern in matches[0].patterns), path
        checked.append(path.name)
    for path in sorted(bundle.glob("detections/*.yml")):
        (rule,) = SigmaCollection.from_yaml(path.read_text()).rules
        assert not rule.errors and rule.detection.parsed_condition[0].parsed is not None, path
        checked.append(path.name)
    for path in sorted(bundle.glob("detections/*.sql")):
        with closing(sqlite3.connect(":memory:")) as database:
            database.execute("CREATE TABLE winbaseobj (session_id, object_name, object_type)")
            database.executemany("INSERT INTO winbaseobj VALUES (1, ?, 'Mutant')", [("it's-mine",), ("another",)])
            found = database.execute(path.read_text()).fetchall()
        assert found == ([(1, "it's-mine")] if bundle.name == "implant" else []), (path, found)
        checked.append(path.name)
    return checked


def main() -> None:
    drafts: set[str] = set()
    for bundle in sorted(Path(sys.argv[1]).iterdir()):
        checked = check_drafts(bundle)
        drafts.update(checked)
        print(bundle.name, check_stix(bundle), checked)
    assert {"draft.yar", "draft-dns.yml", "draft-mutex.sql"} <= drafts, drafts


if __name__ == "__main__":
    main()
