grep -iE 'pass|token' /home/nouser/.bash_history
