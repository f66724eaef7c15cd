C:\nowhere\rclone.exe copy Q:\nowhere\docs noremote:bucket --transfers 8
