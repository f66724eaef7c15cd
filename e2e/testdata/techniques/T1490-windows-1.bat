vssadmin.exe Delete Shadows /For=Q: /Quiet
