rundll32 advpack.dll,LaunchINFSection C:\nowhere\demo.inf,DefaultInstall,1,
