$a = New-ScheduledTaskAction -Execute C:\nowhere\demo.exe
$t = New-ScheduledTaskTrigger -AtStartup
Register-ScheduledTask Demo2 -Action $a -Trigger $t
