sudo insmod /nonexistent/demo.ko
