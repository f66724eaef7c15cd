Add-MpPreference -ExclusionPath Q:\nowhere
