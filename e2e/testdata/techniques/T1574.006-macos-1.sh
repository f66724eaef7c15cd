DYLD_INSERT_LIBRARIES=/nonexistent/d.dylib /nonexistent/Demo
