PYTHON ?= python3

.PHONY: engines-zip engines-lock lint-python

# Builds build/engines/<name>.zip and manifest.json. A zip that is up to date is left alone. OPTIONAL_ENGINES may name ocr and maco.
engines-zip:
	$(PYTHON) functions/engines/build_zips.py build/engines $(OPTIONAL_ENGINES)

# Pins the engines' packages again, with hashes for every platform. It needs uv.
engines-lock:
	cd functions/engines/requirements && for name in yara capa decompiler maco; do \
		uv pip compile --quiet --universal --python-version 3.10 --fork-strategy fewest --generate-hashes \
			--no-header --no-annotate --excludes unused.in --output-file $$name.txt $$name.in || exit 1; \
	done

lint-python:
	cd functions/engines && ruff check --no-cache . && ruff format --no-cache --check . && mypy --strict --cache-dir ../../.cache/mypy .
