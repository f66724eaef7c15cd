LD_PRELOAD=/nonexistent/libdemo.so /bin/ls
