ss -tunap || netstat -ant
