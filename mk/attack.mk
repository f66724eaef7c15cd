# TRIBUNAL_REFERENCE_DATA/attack holds MITRE's enterprise-attack and mobile-attack bundles, plain or gzipped.
ATTACK_VERSION ?= 18.1

.PHONY: attack-table attack-measure attack-data
attack-table: attack-data
	go run ./shared/attack/generate -version $(ATTACK_VERSION) $(TRIBUNAL_REFERENCE_DATA)/attack/*-attack*.json*

attack-measure: attack-data
	go test -tags full -count 1 -v -run 'TestHeldOut|TestLooseClaims|TestCardsOn|TestReportSentences' ./shared/attack

attack-data:
	@test -d "$(TRIBUNAL_REFERENCE_DATA)/attack" || { echo "Set TRIBUNAL_REFERENCE_DATA to a folder with MITRE's bundles in attack/; see docs/attack.md" >&2; exit 2; }
