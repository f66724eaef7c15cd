history -c
: > /home/nouser/.bash_history
