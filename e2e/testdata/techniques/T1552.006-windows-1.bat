findstr /S /I cpassword \\corp.test\sysvol\*.xml
