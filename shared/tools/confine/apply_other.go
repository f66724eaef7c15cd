//go:build !linux

package confine

// Apply does nothing on this system.
func Apply(Grants) State {
	none := Guard{Detail: "it needs Linux"}
	return State{none, none}
}
