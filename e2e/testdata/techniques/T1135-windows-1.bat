net view \\srv9.corp.test /all
