# shellcheck shell=bash
# The real engines, their Lambda zips with the Python that Lambda runs, the Python linters, and outside MCP peers.
apt_install python3-venv python3-pip python3-dev g++ gcc-mingw-w64-x86-64 clang

export TRIBUNAL_TEST_ENGINES="$TRIBUNAL_CI_CACHE/engines"
TRIBUNAL_ENGINES="$TRIBUNAL_TEST_ENGINES" TRIBUNAL_HOME="$TRIBUNAL_CI_CACHE/engines-home" \
	go run ./cmd/tribunal engines install --with-decompiler --with-ocr --with-maco
export OPTIONAL_ENGINES="ocr maco"
make engines-zip

venv_install python-lint ruff==0.17.8 mypy==2.5.0
# The engines' own commands, which benchmarks use as a baseline.
venv_install flare flare-capa==10.0.0 flare-floss==3.2.0

export TRIBUNAL_TEST_PYTHON312="$TRIBUNAL_CI_CACHE/python312/bin/python3.12"
if [ ! -x "$TRIBUNAL_TEST_PYTHON312" ]; then
	if python3.12 --version >/dev/null 2>&1; then
		python3.12 -m venv "$TRIBUNAL_CI_CACHE/python312"
	else
		micromamba create --quiet --yes --prefix "$TRIBUNAL_CI_CACHE/python312" --channel conda-forge python=3.12 pip
	fi
fi
"$TRIBUNAL_TEST_PYTHON312" -m pip install --quiet --root-user-action=ignore vt-mcp==0.9.9 mcp==2.1.1
