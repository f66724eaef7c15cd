cmstp /ni /s C:\nowhere\profile.inf
