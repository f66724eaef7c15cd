cmdkey /generic:TERMSRV/srv9.corp.test /user:nouser /pass:Placeholder1
mstsc /v:srv9.corp.test
