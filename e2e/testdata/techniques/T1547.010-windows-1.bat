reg add "hklm\system\currentcontrolset\control\print\monitors\NoMon" /v Driver /d absent.dll /f
