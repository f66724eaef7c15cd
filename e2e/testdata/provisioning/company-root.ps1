Import-Certificate -FilePath C:\build\company-root.cer -CertStoreLocation Cert:\LocalMachine\Root
git config --system http.sslBackend schannel
