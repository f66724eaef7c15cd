pbpaste >> /nonexistent/clip
