mmc.exe -Embedding C:\nowhere\snap.msc
