gpresult /z
