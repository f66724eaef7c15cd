net use X: \\srv9.corp.test\ADMIN$ /user:CORP\nouser Placeholder1
