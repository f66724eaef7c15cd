osascript -e 'display dialog "Settings needs your password" default answer "" with hidden answer' >/dev/null
