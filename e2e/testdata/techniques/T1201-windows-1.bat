net accounts
