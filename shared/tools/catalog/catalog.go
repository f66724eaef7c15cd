// Package catalog gathers every tool under its name. Only the hosts import it, since it brings in every parser.
package catalog

import (
	"fmt"
	"slices"
	"strings"

	"tribunal/shared/tools"
	"tribunal/shared/tools/basic"
	"tribunal/shared/tools/behaviour"
	"tribunal/shared/tools/code"
	"tribunal/shared/tools/container"
	"tribunal/shared/tools/document"
	"tribunal/shared/tools/executable"
	"tribunal/shared/tools/installer"
	"tribunal/shared/tools/lookup"
)

// New returns the tools written in Go together with a host's own: its engines and its tool servers.
func New(hosted ...[]tools.Tool) (tools.Catalog, error) {
	all := slices.Concat(basic.Tools(), executable.Tools(), document.Tools(), installer.Tools(),
		code.Tools(), behaviour.Tools(), lookup.Tools(), slices.Concat(hosted...))
	// A host with engines brings an `unpack` that uses them.
	if _, hasOwn := tools.Catalog(all).Get("unpack"); !hasOwn {
		all = append(all, container.Tools()...)
	}
	slices.SortFunc(all, func(a, b tools.Tool) int { return strings.Compare(a.Name, b.Name) })
	for i := 1; i < len(all); i++ {
		if all[i].Name == all[i-1].Name {
			return nil, fmt.Errorf("two tools are named %s; rename the tool server that offers it", all[i].Name)
		}
	}
	return all, nil
}
