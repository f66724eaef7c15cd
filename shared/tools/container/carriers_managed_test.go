package container

import "tribunal/shared/formats/dotnet/dotnettest"

func managedCarriers() map[string]carrier {
	return map[string]carrier{
		"entry of .NET resources": func(spare string) string { return string(dotnettest.ResourceSet("rates", []byte(spare))) },
		"after .NET resources": func(spare string) string {
			return string(dotnettest.ResourceSet("rates", []byte(ordinaryWords))) + spare
		},
	}
}
