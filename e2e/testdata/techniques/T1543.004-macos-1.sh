sudo launchctl bootstrap system /Library/LaunchDaemons/test.absent.plist
