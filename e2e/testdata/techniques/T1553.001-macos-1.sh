xattr -dr com.apple.quarantine /nonexistent/Demo.app
