systeminfo
ver
