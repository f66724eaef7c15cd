security dump-keychain -d /nonexistent/login.keychain-db
