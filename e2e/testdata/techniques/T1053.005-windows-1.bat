SchTasks /Create /SC ONLOGON /TN DemoTask /TR C:\nowhere\demo.exe /F
