shred -uz /nonexistent/tool
