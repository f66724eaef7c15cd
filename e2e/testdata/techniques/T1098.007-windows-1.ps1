Add-LocalGroupMember -Group Administrators -Member absent_account
