hh.exe https://example.com/help/absent.chm
