WhoAmI /all
quser
