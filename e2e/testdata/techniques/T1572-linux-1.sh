ssh -fN -R 9022:localhost:22 nouser@relay.example.net
