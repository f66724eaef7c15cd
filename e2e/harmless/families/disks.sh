# shellcheck shell=bash disable=SC2154
# Images, cabinets and help files as their makers ship them, and the files of Debian packages as the real producers pack them.
debian grub-rescue-pc libgcab-tests
keep -name '*.img' -o -name test-mszip.cab -o -name test-signed.cab
python3 -m pip download --quiet --disable-pip-version-check --no-deps --only-binary :all: --platform win_amd64 --python-version 3.11 --dest "$work" pywin32==306
unzip -qj "$work"/pywin32*.whl '*.chm'

contents=(libpng-dev fonts-quicksand tree libjs-underscore python3-six sound-theme-freedesktop hello)
debian "${contents[@]}"
find "$work" -type l -delete
formats=(fat12 vhd/gpt/fat32 vhd-fixed/mbr/ntfs vhdx/gpt/ntfs vhd/mbr/ntfs-compressed wim-lzx wim-xpress squashfs-xz squashfs-zstd xar zip-deflate64 cab)
for content in "${contents[@]}"; do
  for format in "${formats[@]}"; do
    "$here/../../specimens/disks/make.sh" "$format" "$work/$content" "$content.${format//\//-}"
  done
done
