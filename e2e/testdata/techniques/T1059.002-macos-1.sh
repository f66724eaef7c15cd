/usr/bin/osascript -e 'do shell script "/nonexistent/job"'
