echo /nonexistent/job | at now + 2 minutes
