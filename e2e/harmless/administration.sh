#!/bin/bash
# Gathers real scripts that build, install and configure machines into $1/scripts, and popular packages into $1/packages.
# administration.txt lists their sources. It needs Debian's apt, pip, npm and Go.
set -euo pipefail
folder=$(realpath -m "${1:?usage: administration.sh FOLDER}")
list=$(realpath "$(dirname "$0")/administration.txt")
[ ! -e "$folder/gathered" ] || exit 0
mkdir -p "$folder/scripts" "$folder/packages"
work=$(mktemp -d)
trap 'chmod -R u+w "$work"; rm -r "$work"' EXIT

listed() { awk -v kind="$1" '$1 == kind { for (i = 2; i <= NF; i++) print $i }' "$list"; }

# keep copies the scripts under the folder $2 as those of the source $1.
keep() {
  local into="$folder/scripts/${1//[\/@]/_}"
  mkdir -p "$into"
  (cd "$2" && find . -type f -regextype posix-extended -regex '.*(\.(sh|bash|ps1|psm1|bat|cmd)|/(pre|post)(inst|rm)|\.d/[0-9]+-[a-z-]+)' \
    -exec cp --parents --no-preserve=mode -t "$into" {} +)
}

# fetch downloads the package $2 from the registry $1 into the current folder.
fetch() {
  case $1 in
    debian) apt-get download -qq "$2" 2>/dev/null ;;
    pypi) python3 -m pip download --quiet --disable-pip-version-check --no-deps --only-binary :all: "$2" ;;
    npm) npm pack --silent "$2" >/dev/null ;;
  esac
}

for registry in debian pypi npm; do
  for name in $(listed "$registry"); do
    cd "$(mktemp -d -p "$work")"
    fetch "$registry" "$name" || { echo "$name is not served" >&2; continue; }
    case $registry in
      debian) dpkg-deb -e ./*.deb content ;;
      pypi) python3 -m zipfile -e ./*.whl content ;;
      npm) mkdir content && tar -xf ./*.tgz -C content ;;
    esac
    keep "$registry-$name" content
  done
  cd "$folder/packages"
  for name in $(listed "popular-$registry"); do
    fetch "$registry" "$name" || echo "$name is not served" >&2
  done
done
cd "$work"
for module in $(listed go); do
  source=$(GOMODCACHE="$work/modules" go mod download -json "$module@latest" | sed -n 's/.*"Dir": "\(.*\)",/\1/p') || true
  [ -n "$source" ] || { echo "$module is not served" >&2; continue; }
  keep "go-$module" "$source"
done
touch "$folder/gathered"
