#!/bin/bash
# Gathers harmless real files into a folder of $1 for each script in families/, or for those named after it.
# A script runs in its own empty folder, and leaves its files there. It may use $work, which is deleted, and the functions below.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
mkdir -p "${1:?usage: families.sh FOLDER [FAMILY...]}"
root=$(cd "$1" && pwd)
shift
[ $# -gt 0 ] || mapfile -t all < <(basename -s .sh -a "$here"/families/*.sh)

# Unpacks Debian packages, each into a folder of its name under $work.
debian() { "$here/unpack.sh" "$work" <(echo "$@"); }

# Copies the files under $work that pass find's tests, each named after its whole path.
keep() {
  (cd "$work" && find . -type f -size +0 \( "$@" \) -printf '%P\n') | while IFS= read -r path; do
    name=${path//\//_}
    cp "$work/$path" "${name: -$((${#name} < 200 ? ${#name} : 200))}"
  done
}

for family in "$@" "${all[@]}"; do
  [ ! -d "$root/$family" ] || continue
  work=$(mktemp -d)
  trap 'rm -rf "$work"' EXIT
  rm -rf "$root/.partial-$family"
  mkdir "$root/.partial-$family"
  # shellcheck disable=SC1090
  (cd "$root/.partial-$family" && source "$here/families/$family.sh")
  mv "$root/.partial-$family" "$root/$family"
  rm -rf "$work"
done
