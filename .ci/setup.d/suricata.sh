# Suricata, which loads the drafts and reads a capture from a file. Debian 12 has it only among its backports.
if ! command -v suricata >/dev/null; then
	suricata_apt="$TRIBUNAL_CI_CACHE/suricata-apt"
	suricata_suite=$(. /etc/os-release && echo "$VERSION_CODENAME")
	# shellcheck disable=SC2016 # apt fills the field in
	suricata_mirror=$(apt-get indextargets --no-release-info --format '$(REPO_URI)' "Release: $suricata_suite" | sed -n 1p)
	mkdir -p "$suricata_apt/lists/partial"
	for suite in "$suricata_suite" "$suricata_suite-updates" "$suricata_suite-backports"; do
		echo "deb $suricata_mirror $suite main"
	done >"$suricata_apt/sources.list"
	suricata_options=(-qq -o "Dir::Etc::SourceList=$suricata_apt/sources.list" -o Dir::Etc::SourceParts=- -o "Dir::State::Lists=$suricata_apt/lists")
	apt-get "${suricata_options[@]}" update
	# The package is only unpacked, since installing it would start a service that listens on an interface.
	if [ ! -x "$suricata_apt/root/usr/bin/suricata" ]; then
		mkdir -p "$suricata_apt/archives/partial"
		apt-get "${suricata_options[@]}" -o "Dir::Cache::Archives=$suricata_apt/archives" install -y --download-only --no-install-recommends \
			-t "$suricata_suite-backports" suricata
		for package in "$suricata_apt"/archives/*.deb; do
			dpkg-deb --extract "$package" "$suricata_apt/root"
		done
	fi
	mkdir -p "$suricata_apt/bin"
	cat >"$suricata_apt/bin/suricata" <<-SCRIPT
		#!/bin/sh
		LD_LIBRARY_PATH=$(find "$suricata_apt/root" -name 'lib*.so*' -printf '%h\n' | sort -u | paste -sd:) exec "$suricata_apt/root/usr/bin/suricata" "\$@"
	SCRIPT
	chmod +x "$suricata_apt/bin/suricata"
	export PATH="$PATH:$suricata_apt/bin"
fi
