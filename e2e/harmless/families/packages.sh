# shellcheck shell=bash disable=SC2154
# Packages as their registries serve them, among them some that run code at installation.
python3 -m pip download --quiet --disable-pip-version-check --no-deps attrs rich httpx tqdm pyparsing packaging markupsafe coverage \
  psutil tomlkit cffi pytz werkzeug virtualenv
for name in six simplejson docopt termcolor toml wrapt; do
  python3 -m pip download --quiet --disable-pip-version-check --no-deps --no-binary "$name" "$name"
done
npm pack --silent esbuild core-js bcrypt husky protobufjs express axios dotenv minimist glob js-yaml mime-types nan bufferutil marked \
  cross-spawn >/dev/null
apt-get download -qq cron anacron at bc ed lsof tree rsync dash ucf fuse3 lighttpd memcached ntpsec-ntpdate unzip zlib1g
debian nupkg-newtonsoft.json.6.0.8 nupkg-nunit.2.6.4 webext-privacy-badger webext-browserpass webext-form-history-control webext-treestyletab
keep -name '*.nupkg'
# Debian keeps browser extensions unpacked.
find "$work" -name manifest.json -path '*/webext-*' | while IFS= read -r manifest; do
  name=${manifest#"$work"/}
  (cd "$(dirname "$manifest")" && find . -type f | sort | zip -qX@ -) >"${name%%/*}.xpi"
done
