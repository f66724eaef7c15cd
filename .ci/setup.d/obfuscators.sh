# shellcheck shell=bash
# The obfuscators whose output the interpreters of JavaScript and Python are tested on.
command -v npm >/dev/null || apt_install nodejs npm
npm install --prefix "$TRIBUNAL_CI_CACHE/obfuscators" --silent --no-audit --no-fund --ignore-scripts --save-exact \
	javascript-obfuscator@5.8.0
export PATH="$PATH:$TRIBUNAL_CI_CACHE/obfuscators/node_modules/.bin"
