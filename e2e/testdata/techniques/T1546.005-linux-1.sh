trap '/nonexistent/job' EXIT INT
