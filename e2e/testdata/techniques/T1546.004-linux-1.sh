echo '/nonexistent/job &' >> /home/nouser/.bashrc
