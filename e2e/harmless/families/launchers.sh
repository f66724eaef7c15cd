# shellcheck shell=bash disable=SC2154
# Desktop entries, services, set-up files and registry files, as Debian ships them.
debian systemd xfce4-settings xfce4-session lxde-common gnome-terminal vim-common htop mc-data openssh-server cron rsyslog wine libwine
keep -name '*.desktop' -o -name '*.service' -o -name '*.inf' -o -name '*.reg'
