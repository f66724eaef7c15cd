// Package detect holds what finds traits in text and events, and what weighs them. It knows no tool.
package detect

import "tribunal/shared/sample"

// Trait is one named observation, such as a launch action in a PDF.
type Trait struct {
	// ID is "family.name". The offline agents' rules match on it.
	ID string `json:"id"`
	// Values are the literal names, strings or commands that show the trait: a few, and each short.
	Values []string `json:"values,omitempty"`
	// Where locates it: an offset, an address, a part's name or a process.
	Where string `json:"where,omitempty"`
	// Techniques are ATT&CK ids that a matching rule carries itself, as YARA, capa and Sigma rules do.
	Techniques []string `json:"techniques,omitempty"`
	// Means says what the trait stands for, where its rule words that itself.
	Means string `json:"means,omitempty"`
	// Member is set when the trait is of a file inside the one that the tool read.
	Member *sample.Sample `json:"member,omitempty"`
}
