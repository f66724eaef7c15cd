# shellcheck shell=bash
# The producers of disk images and archives, and the programs of the unpacker and OCR engines. This sorts before engines.sh, which finds those.
apt_install qemu-utils fdisk dosfstools mtools exfatprogs ntfs-3g e2fsprogs wimtools squashfs-tools libarchive-tools gcab cabextract \
	fp-utils-3.2.2 arj jlha-utils ncompress 7zip innoextract tesseract-ocr tesseract-ocr-eng

# Debian 12 has UPX only among its backports, which are read here without joining the system's sources.
upx_folder="$TRIBUNAL_CI_CACHE/upx"
if ! command -v upx >/dev/null && [ ! -x "$upx_folder/bin/upx" ]; then
	mkdir -p "$upx_folder"/{bin,sources,lists/partial,cache}
	sed -n '1,/^$/p' /etc/apt/sources.list.d/debian.sources | sed -E 's/^Suites: *([a-z]+).*/Suites: \1 \1-backports/' >"$upx_folder/sources/debian.sources"
	backports=(-qq -o Dir::Etc::sourcelist=/dev/null -o "Dir::Etc::sourceparts=$upx_folder/sources" -o "Dir::State::lists=$upx_folder/lists"
		-o "Dir::Cache=$upx_folder/cache" -o APT::Sandbox::User=root)
	(cd "$upx_folder" && apt-get "${backports[@]}" update && apt-get "${backports[@]}" download upx-ucl && dpkg-deb -x upx-ucl_*.deb package)
	cp "$upx_folder/package/usr/bin/upx-ucl" "$upx_folder/bin/upx"
fi
export PATH="$PATH:$upx_folder/bin"
