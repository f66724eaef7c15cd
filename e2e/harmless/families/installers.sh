# shellcheck shell=bash disable=SC2154
# One installer as it is served, and others that the real producers make of served files and of their own examples.
debian win32-loader nsis-doc nsis python3-distlib libz-mingw-w64 libgpg-error-mingw-w64-dev libpython3.11-stdlib python3-yaml python3-docutils \
  libjs-jquery node-semver node-ms node-debug sensible-utils debianutils gettext-base
keep -name win32-loader.exe
examples=$(dirname "$(find "$work" -name example1.nsi | head -1)")
gunzip -qrf "$examples" || true
methods=(zlib bzip2 lzma '/SOLID lzma' '/SOLID bzip2')
count=0
find "$examples" -name '*.nsi' | sort | while IFS= read -r script; do
  # Some examples need files that Debian leaves out.
  makensis -V0 "-XSetCompressor /FINAL ${methods[count++ % 5]}" "$script" "-XOutFile $PWD/$(basename "$script" .nsi).exe" >/dev/null 2>&1 || true
done
for package in python3-distlib libz-mingw-w64 libgpg-error-mingw-w64-dev python3-yaml libjs-jquery node-semver sensible-utils gettext-base; do
  "$here/../producers/package.sh" msi "$work/$package" "$PWD/$package.msi"
  "$here/../producers/package.sh" rpm "$work/$package" "$PWD/$package.rpm"
done
for package in libjs-jquery node-semver node-ms node-debug; do
  asar pack "$work/$package" "$package.asar"
done
for module in calendar timeit; do
  cp "$(python3 -c "import $module; print($module.__file__)")" "$work/main_$module.py"
  pyinstaller --log-level ERROR --onefile --distpath . --workpath "$work/build" --specpath "$work" "$work/main_$module.py"
done
python3 -m compileall -qb "$work/python3-docutils/usr/lib/python3/dist-packages/docutils/"{utils,transforms}
keep -name '*.pyc' -path './python3-docutils/*'
