# The figures in docs/evaluation.md and docs/performance.md. They need the compilers of .ci/setup.d/code.sh and $TRIBUNAL_CORPUS.
.PHONY: measure-code bench-code
measure-code:
	TRIBUNAL_EVERY_FILE=1 TRIBUNAL_SEEDS="$$(od -An -N20 -tu4 /dev/urandom | xargs)" \
		go test -tags full -count=1 -v -run 'Planted|Harmless|FunctionStarts' ./shared/tools/code ./shared/code/index | grep -v '^=== \|--- PASS'

# Also needs floss and capa on the PATH.
bench-code:
	go test -tags full -run '^$$' -bench AgainstFLOSS -benchtime 1x -timeout 30m ./shared/tools/code

# Hashed calls and settings in every style, toolchain and level, under a fresh seed.
.PHONY: measure-hashed-calls
measure-hashed-calls:
	TRIBUNAL_SEED="$$(od -An -N4 -tu4 /dev/urandom | xargs)" \
		go test -tags full -count=1 -timeout 30m -v -run 'HashedCalls|ProgramsSettings' ./shared/tools/code | grep -v '^=== \|--- PASS'
