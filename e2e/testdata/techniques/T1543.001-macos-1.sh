P=/Users/nouser/Library/LaunchAgents/test.absent.plist
cp /nonexistent/a.plist $P
launchctl load -w $P
