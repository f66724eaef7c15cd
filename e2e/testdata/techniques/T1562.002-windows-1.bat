auditpol /set /user:absent_account /category:"Logon/Logoff" /success:disable
