openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=update.example.com -keyout /nonexistent/k.pem -out /nonexistent/c.pem
