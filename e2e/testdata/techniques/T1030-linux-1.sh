split -b 512k /nonexistent/data.tgz /nonexistent/part.
