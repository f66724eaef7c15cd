# False alarms on real scripts that install and configure machines, and on popular packages. TUNING=true takes the half that is not held out.
.PHONY: measure-commands
measure-commands: ADMINISTRATION ?= $(abspath .cache/administration)
measure-commands: TUNING ?= false
measure-commands:
	e2e/harmless/administration.sh "$(ADMINISTRATION)"
	$(call measure-commands,TestFalseAlarmsInAdministration,-administration "$(ADMINISTRATION)" -tuning=$(TUNING))

# How many scripts, each named for its technique, are flagged and have that technique published.
.PHONY: measure-techniques
measure-techniques: TECHNIQUES ?= e2e/testdata/techniques
measure-techniques:
	$(call measure-commands,TestScriptsByTechnique,-techniques "$(abspath $(TECHNIQUES))")

define measure-commands
@mkdir -p build
go test -tags full,commands -count 1 -timeout 60m -v -run $(1) ./e2e/harmless $(2) > build/$@.log; \
	status=$$?; grep -v '^=== \|--- PASS' build/$@.log; exit $$status
endef
