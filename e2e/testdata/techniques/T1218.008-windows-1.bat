odbcconf /S /A {REGSVR "C:\nowhere\drv.dll"}
