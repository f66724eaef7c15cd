gcim -Namespace root/SecurityCenter2 -Class AntiVirusProduct | select displayName
