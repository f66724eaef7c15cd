#!/bin/bash
# make.sh FORMAT FOLDER OUTPUT packs a folder's files with the real producer of a format.
# A disk's format is its layers from the outside in, as in vhdx/gpt/ntfs.
set -euo pipefail
export LC_ALL=C.UTF-8 MTOOLS_SKIP_CHECK=1 PATH="$PATH:/sbin:/usr/sbin"
script=$(realpath "$0") format=$1 folder=$(realpath "$2") output=$(realpath -m "$3")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
exec >/dev/null
rm -f "$output"
cd "$folder"

inner() { bash "$script" "${format#*/}" "$folder" "$work/inner"; }
blank() { truncate -s "$(($(du -sm . | cut -f1) * 5 / 4 + $1))M" "$output"; }
partitioned() {
  inner
  truncate -s $(($(stat -c %s "$work/inner") + (4 << 20))) "$output"
  printf 'label: %b\n' "$1" | sfdisk --quiet "$output"
  dd if="$work/inner" of="$output" bs=1M seek=2 conv=notrunc,sparse status=none
}
virtual() { inner && qemu-img convert -f raw "$@" "$work/inner" "$output"; }
files() { find . -type f -printf '%P\n' | sort; }

case ${format%%/*} in
vhd) virtual -O vpc -o force_size=on ;;
vhd-fixed) virtual -O vpc -o subformat=fixed,force_size=on ;;
vhdx) virtual -O vhdx -o block_size=1M ;;
vmdk | vdi) virtual -O "${format%%/*}" ;;
qcow2) virtual -O qcow2 -c ;;
dmg) inner && python3 "$(dirname "$script")/dmg.py" "$work/inner" "$output" ;;
mbr) partitioned 'dos\nstart=4096, type=7' ;;
extended) partitioned 'dos\nstart=2048, type=5\nstart=4096, type=7' ;;
gpt) partitioned 'gpt\nstart=4096' ;;
fat12) blank 1 && mkfs.fat -F 12 "$output" && mcopy -s -i "$output" ./* :: ;;
fat16) blank 9 && mkfs.fat -F 16 "$output" && mcopy -s -i "$output" ./* :: ;;
fat32) blank 34 && mkfs.fat -F 32 "$output" && mcopy -s -i "$output" ./* :: ;;
exfat) blank 4 && mkfs.exfat "$output" ;; # Only a mount can put files in.
ntfs)
  blank 4 && mkntfs --force --fast --quiet "$output" 2>&1
  wimcapture . "$work/files.wim" --compress=none --no-acls && wimapply "$work/files.wim" "$output"
  ;;
ntfs-compressed)
  blank 4 && mkntfs --force --fast --quiet --enable-compression "$output" 2>&1
  files | while IFS= read -r file; do ntfscp --quiet "$output" "$file" "${file//\//-}"; done
  ;;
ext4) blank 4 && mkfs.ext4 -q -d . "$output" ;;
wim-solid) wimcapture . "$output" --solid --no-acls ;;
wim-*) wimcapture . "$output" --compress="${format#wim-}" --no-acls ;;
squashfs-*) mksquashfs . "$output" -comp "${format#squashfs-}" -quiet -no-progress -processors 1 ;;
xar) bsdtar --format xar -cf "$output" -- * ;;
zip-*) 7zz a -tzip -mm="${format#zip-}" "$work/a.zip" . && mv "$work/a.zip" "$output" ;;
cab) files | xargs -d '\n' gcab --create --zip "$output" ;;
chm)
  cp -r . "$work/help" && cd "$work/help"
  printf '[OPTIONS]\nCompiled file=../a.chm\nTitle=Help\nFull-text search=Yes\n[FILES]\n%s\n' "$(files)" >../a.hhp
  mv ../a.hhp . && chmcmd --no-html-scan a.hhp && mv ../a.chm "$output"
  ;;
arj) arj a -r -y "$work/a.arj" '*' && mv "$work/a.arj" "$output" ;;
lzh) files | xargs -d '\n' jlha cq "$work/a.lzh" && mv "$work/a.lzh" "$output" ;;
compress) tar cf - -- * | compress -c >"$output" ;;
*) echo "there is no producer of $format" >&2 && exit 2 ;;
esac
