chattr +i /nonexistent/tool
