msiexec /qn /i "https://pkg.example.net/absent.msi"
