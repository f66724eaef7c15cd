openssl enc -aes-256-cbc -pbkdf2 -in /nonexistent/a.doc -out /nonexistent/a.doc.locked -k placeholder && rm /nonexistent/a.doc
