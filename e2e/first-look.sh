#!/bin/bash
# Has a model take the first look at 30 scripts of attack techniques and 30 real ones, under neutral names, and counts what it sent on.
set -euo pipefail
usage="usage: first-look.sh TRIBUNAL MODEL FOLDER-OF-HARMLESS-SCRIPTS"
tribunal=${1:?$usage} model=${2:?$usage} harmless=${3:?$usage}
here=$(cd "$(dirname "$0")" && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir "$work/files"
export TRIBUNAL_HOME=$work/home

# The choice follows the files' digests, so it is the same on every machine.
choose() {
  find "$2" -type f -not -name '*.md' -exec sha256sum {} + | sort | awk '!seen[$1]++ && ++count <= 30' | while read -r digest path; do
    cp "$path" "$work/files/${digest:0:8}"
    echo "${digest:0:8} $1 $(basename "$path")"
  done
}
{
  choose hostile "$here/testdata/techniques"
  choose harmless "$harmless"
} >"$work/key"

cut -d' ' -f1 "$work/key" | xargs -P "${AT_ONCE:-1}" -I{} "$tribunal" analyze "$work/files/{}" --quiet --out "$work/out/{}" \
  --team "$here/testdata/first_look_trial.yaml" --first-look-model "$model" >/dev/null

python3 - "$work" <<'END'
import collections, json, pathlib, sys

work, counts, tokens = pathlib.Path(sys.argv[1]), collections.Counter(), []
for line in (work / "key").read_text().splitlines():
    name, label, source = line.split(maxsplit=2)
    verdict, summary = (json.loads((work / "out" / name / file).read_text()) for file in ("verdict.json", "run_summary.json"))
    look, calls = verdict.get("first_look") or {}, summary["usage"]["calls"]
    outcome = "cleared" if look.get("cleared") else "sent on" if calls else "sent on with no call"
    counts[label, outcome, "rules: " + verdict["verdict"]] += 1
    if calls:
        tokens.append(summary["usage"]["input_tokens"])
    if (label == "hostile") == (outcome == "cleared"):
        print(label, outcome, source, look.get("decision", ""), look.get("reason", ""), sep=" | ")
for key, count in sorted(counts.items()):
    print(count, *key, sep=" | ")
print(f"{len(tokens)} calls; input tokens: mean {sum(tokens) // len(tokens)}, most {max(tokens)}")
END
