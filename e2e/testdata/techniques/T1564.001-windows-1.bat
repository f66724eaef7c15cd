attrib +S +H C:\nowhere\demo.exe
