for %%u in (nouser1 nouser2 nouser3) do net use \\dc.corp.test\IPC$ /user:CORP\%%u Placeholder1
