dscl . list /Users | grep -v '^_'
