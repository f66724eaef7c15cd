chflags hidden /nonexistent/dir
