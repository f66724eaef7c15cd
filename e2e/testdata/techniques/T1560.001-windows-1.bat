C:\nowhere\7z.exe a -pPlaceholder Q:\nowhere\out.7z Q:\nowhere\docs\*.docx
