osascript -e 'tell application "System Events" to make login item at end with properties {path:"/nonexistent/Demo.app"}'
