wevtutil cl NoSuchLog
