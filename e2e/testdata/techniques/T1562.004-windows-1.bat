netsh advf firewall add rule name=demo dir=in action=allow program=C:\nowhere\demo.exe
