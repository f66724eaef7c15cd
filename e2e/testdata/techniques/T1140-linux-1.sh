echo aGVsbG8gdGVzdAo= | base64 --decode > /nonexistent/o
