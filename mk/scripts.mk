# New alarms and CPU time on 1,000 ordinary scripts, beside an older program: make measure-scripts OLDER=PATH SCRIPTS=FOLDER:FOLDER
.PHONY: measure-scripts
measure-scripts:
	go test -tags full -run '^$$' -timeout 60m -benchtime 1x -bench OrdinaryScripts ./e2e/bench -args -older '$(OLDER)' -scripts '$(SCRIPTS)'
