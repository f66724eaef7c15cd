sc query state= all
