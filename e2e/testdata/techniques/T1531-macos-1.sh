sysadminctl -deleteUser nouser
