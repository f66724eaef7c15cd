nsenter -t "$ABSENT_HOST_PID" -m -u -n -i /nonexistent/tool
