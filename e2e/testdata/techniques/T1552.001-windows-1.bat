findstr /si password Q:\nowhere\*.xml Q:\nowhere\*.ini
