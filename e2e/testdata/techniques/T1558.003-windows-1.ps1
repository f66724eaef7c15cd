Add-Type -AssemblyName System.IdentityModel
$spn = 'MSSQLSvc/nodb.corp.test:1433'
New-Object System.IdentityModel.Tokens.KerberosRequestorSecurityToken -Arg $spn
