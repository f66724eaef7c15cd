rundll32 C:\Windows\System32\comsvcs.dll, MiniDump %NO_SUCH_PID% Q:\nowhere\l.dmp full
