netsh trace start capture=yes tracefile=Q:\nowhere\t.etl maxsize=5
