Set-ItemProperty 'HKCU:\Control Panel\Desktop' -Name ScreenSaveActive -Value 0 -Type DWord
powercfg -x -monitor-timeout-ac 0
powercfg -x -standby-timeout-ac 0
