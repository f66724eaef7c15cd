reg query "HKLM\SOFTWARE\Microsoft\Windows\CurrentVersion\Policies\System"
