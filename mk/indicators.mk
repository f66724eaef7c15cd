# How many of the attacker's values the offline agents publish whole, and how many of the victim's.
.PHONY: measure-indicators
measure-indicators: INDICATORS ?= e2e/testdata/indicators
measure-indicators:
	go test -tags full -count 1 -v -run TestPublishedIndicators ./e2e/indicators -specimens "$(abspath $(INDICATORS))"
