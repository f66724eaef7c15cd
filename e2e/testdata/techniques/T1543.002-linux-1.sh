U=/etc/systemd/system/absent.service
printf '[Service]\nExecStart=/nonexistent/d\n' > $U
systemctl enable --now absent
