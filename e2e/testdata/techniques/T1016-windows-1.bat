ipconfig /all
route print
arp -a
