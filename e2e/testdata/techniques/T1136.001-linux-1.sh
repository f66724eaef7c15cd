/usr/sbin/useradd -M -g nogroup_absent -s /bin/bash nouser
