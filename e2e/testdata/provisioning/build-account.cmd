net user jenkins %AGENT_PASSWORD% /add /comment:"Build agent" /expires:never
net localgroup Administrators jenkins /add
wmic useraccount where "name='jenkins'" set PasswordExpires=FALSE
