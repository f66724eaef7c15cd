for /l %%i in (1,1,9) do ping -n 1 -w 50 192.0.2.%%i
