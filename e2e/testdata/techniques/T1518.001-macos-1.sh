ps ax | egrep -i 'Little Snitch|LuLu|falcond'
