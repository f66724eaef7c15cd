# The figures on mail, documents, pictures, installers, packages and disks. They need Debian's apt, pip, npm and what .ci/setup.d installs.
.PHONY: gather-families measure-families bench-families
gather-families measure-families bench-families: export TRIBUNAL_FAMILIES ?= $(abspath .cache/families)

# FAMILY names one script of e2e/harmless/families.
gather-families:
	e2e/harmless/families.sh "$$TRIBUNAL_FAMILIES" $(FAMILY)

# The share of held-out harmless files that is Benign with complete coverage. HARMLESS_FLAGS=-tuning takes the other files.
measure-families: gather-families
	@mkdir -p build
	go test -tags full,gaps -count 1 -timeout 60m -v -run 'TestFamilies/$(FAMILY)' ./e2e/harmless $(HARMLESS_FLAGS) > build/families.log; \
		status=$$?; grep -v '^=== \|--- PASS' build/families.log; exit $$status

# The CPU time of `analyze` beside the tool that a user would run by hand. KIND narrows it, as in KIND=Installers or KIND=Packages/npm.
bench-families:
	$(BENCH) -benchtime 1x -bench 'Family$(KIND)' ./e2e/bench
