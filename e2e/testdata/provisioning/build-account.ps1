param([string]$Password)
$secure = ConvertTo-SecureString $Password -AsPlainText -Force
New-LocalUser -Name builder -Password $secure -FullName 'Build agent' -PasswordNeverExpires
Add-LocalGroupMember -Group Administrators -Member builder
