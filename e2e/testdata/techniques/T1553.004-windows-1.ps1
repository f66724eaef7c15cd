Import-Certificate -FilePath C:\nowhere\ca.cer -CertStoreLocation Cert:\LocalMachine\Root
