// Package traitrules embeds the vocabularies from which tools make traits.
package traitrules

import "embed"

// Files holds a list of entries in each YAML file. README.md gives the schema.
//
//go:embed *.yaml effects/*.yaml
var Files embed.FS
