# shellcheck shell=bash
# The programs that make the installers and packages which the readers are tested on, and the independent readers.
apt_install nsis wixl msitools rpm cpio zip p7zip-full
venv_install installers pyinstaller==6.22.3 build==1.6.1 autoit-ripper==1.2.0
