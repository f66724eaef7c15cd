net use \\srv9.corp.test\c$ /d
