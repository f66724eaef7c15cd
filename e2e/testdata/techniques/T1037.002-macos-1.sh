defaults write com.apple.loginwindow LoginHook /nonexistent/hook.sh
