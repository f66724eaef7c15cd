chown root /nonexistent/tool
chmod 4755 /nonexistent/tool
