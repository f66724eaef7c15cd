mavinject $targetPid /INJECTRUNNING C:\nowhere\mod.dll
