#!/bin/sh
K=/home/nouser/.ssh
cat /nonexistent/id.pub | tee -a "$K/authorized_keys"
