([adsisearcher]'(objectCategory=user)').FindAll() | % { $_.Path }
