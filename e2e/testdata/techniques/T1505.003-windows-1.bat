xcopy /Y C:\nowhere\cmd.aspx Q:\inetpub\wwwroot\
