truncate -s0 /var/log/absent/auth.log
