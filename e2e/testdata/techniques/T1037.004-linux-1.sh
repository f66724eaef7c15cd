echo /nonexistent/job | sudo tee -a /etc/rc.local
