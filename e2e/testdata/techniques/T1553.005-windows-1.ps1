ri C:\nowhere\demo.exe -Stream Zone.Identifier
