# CPU time and storage for an ordinary small file under `screen`, beside an older program and olevba, which must be on the PATH:
# make bench-screen OLDER=PATH
.PHONY: bench-screen
bench-screen:
	$(BENCH) -benchtime 1x -bench ScreenedFile ./e2e/bench -args -older '$(OLDER)'
