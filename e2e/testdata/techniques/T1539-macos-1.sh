cp /Users/nouser/Library/Cookies/Cookies.binarycookies /nonexistent/
