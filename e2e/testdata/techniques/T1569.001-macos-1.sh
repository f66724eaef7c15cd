launchctl submit -l test.absent -- /nonexistent/job
