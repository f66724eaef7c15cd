plutil -insert LSUIElement -bool true /nonexistent/Demo.app/Contents/Info.plist
