winrs -r:srv9.corp.test -u:CORP\nouser hostname
