ntdsutil "ac i ntds" "ifm" "create full Q:\nowhere\ifm" q q
