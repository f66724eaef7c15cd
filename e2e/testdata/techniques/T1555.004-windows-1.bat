vaultcmd /listcreds:"Windows Credentials" /all
