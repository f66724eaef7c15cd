find /home/nouser -name 'id_*' -o -name '*.pem' 2>/dev/null
