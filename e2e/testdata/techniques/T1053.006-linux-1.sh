systemd-run --user --on-calendar='*:0/15' /nonexistent/job
