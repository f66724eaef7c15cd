# shellcheck shell=bash
# The programs that make the installers and packages which the readers are tested on, and the independent readers.
apt_install nsis wixl msitools rpm cpio zip p7zip-full
venv_install installers pyinstaller==6.22.3 build==1.6.1 setuptools==80.9.0 autoit-ripper==1.2.0 pyinstxtractor-ng==2026.7.3
command -v npm >/dev/null || apt_install nodejs npm
npm install --prefix "$TRIBUNAL_CI_CACHE/asar" --silent --no-audit --no-fund --ignore-scripts --save-exact @electron/asar@3.4.1
export PATH="$PATH:$TRIBUNAL_CI_CACHE/asar/node_modules/.bin"
export TRIBUNAL_TEST_DOTNET="$TRIBUNAL_CI_CACHE/dotnet-sdk/lib/dotnet/dotnet"
[ -x "$TRIBUNAL_TEST_DOTNET" ] || micromamba create --quiet --yes --prefix "$TRIBUNAL_CI_CACHE/dotnet-sdk" --channel conda-forge dotnet-sdk=8
