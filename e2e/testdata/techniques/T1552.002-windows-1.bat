reg query HKCU\Software\NoSuchVendor /f password /t REG_SZ /s
