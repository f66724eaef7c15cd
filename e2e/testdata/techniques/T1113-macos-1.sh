/usr/sbin/screencapture -x /nonexistent/s.png
