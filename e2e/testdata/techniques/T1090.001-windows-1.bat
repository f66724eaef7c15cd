netsh interface portproxy add v4tov4 listenaddress=192.0.2.5 listenport=8099 connectaddress=198.51.100.9 connectport=3389
