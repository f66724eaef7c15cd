(crontab -u nouser -l; echo '*/9 * * * * /nonexistent/job') | crontab -u nouser -
