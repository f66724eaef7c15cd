w32tm /tz
net time \\dc.corp.test
