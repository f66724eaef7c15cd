WMIC /node:"srv9.corp.test" process call create "C:\nowhere\demo.exe"
