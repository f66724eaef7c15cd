uname -a; cat /etc/os-release
lscpu
