ni 'HKCU:\Software\Classes\CLSID\{00000000-1111-2222-3333-444444444444}\InprocServer32' -Value C:\nowhere\c.dll -Force
