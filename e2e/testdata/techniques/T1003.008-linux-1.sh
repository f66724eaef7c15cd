cat /etc/passwd /etc/shadow > /nonexistent/out
