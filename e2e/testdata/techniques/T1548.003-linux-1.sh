echo 'nouser ALL=(ALL) NOPASSWD: /nonexistent/tool' > /etc/sudoers.d/absent
