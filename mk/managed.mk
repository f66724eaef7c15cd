# The figures for .NET code. They need the programs of .ci/setup.d/managed.sh.
.PHONY: measure-managed
measure-managed:
	TRIBUNAL_EVERY_FILE=1 TRIBUNAL_SEEDS="$$(od -An -N20 -tu4 /dev/urandom | xargs)" \
		go test -tags full -count=1 -v -run 'SelfDecoding|Disassembler|MonosOwn' ./shared/formats/dotnet ./shared/code/interpret/cil ./shared/tools/code
