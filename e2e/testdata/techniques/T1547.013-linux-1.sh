cp /nonexistent/demo.desktop /home/nouser/.config/autostart/
