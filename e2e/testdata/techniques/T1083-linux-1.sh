find /nonexistent -type f -name '*.pdf'
ls -laR /nonexistent
