package ioc

import (
	"cmp"
	"slices"
)

// Role is what a value is to the file that holds it. It is empty when that is not known.
type Role string

// The roles.
const (
	// Server is contacted, for a purpose that is not known.
	Server Role = "server"
	// Consulted is only asked, as for the time or the victim's own data, by code whose payload comes or goes elsewhere.
	Consulted      Role = "consulted"
	Link           Role = "link"
	DownloadSource Role = "download_source"
	// CommandServer takes data or gives orders.
	CommandServer Role = "command_server"
	// Contact is a mailbox that the victim, or the code, is to write to.
	Contact     Role = "contact"
	Sender      Role = "sender"
	SenderRelay Role = "sender_relay"
	// Marker is no address, and tells the code by its traces: a mutex, a key, a user agent.
	Marker Role = "marker"

	// The rest are bystanders.
	Vendor       Role = "vendor"
	Impersonated Role = "impersonated"
	Decoy        Role = "decoy"
	Recipient    Role = "recipient_side"
)

// Roles lists them so that, of two that a value has, the later says more.
var Roles = []Role{Server, Consulted, Link, DownloadSource, CommandServer, Contact, SenderRelay, Sender, Marker, Vendor, Impersonated, Decoy, Recipient}

// IsBystander reports whether the value belongs to someone other than the attacker.
func (r Role) IsBystander() bool { return slices.Index(Roles, r) >= slices.Index(Roles, Vendor) }

// Words names the role for people.
func (r Role) Words() string {
	return map[Role]string{
		Server: "server that it contacts", Consulted: "only consulted", Contact: "address to write to",
		Link: "link", DownloadSource: "download source", CommandServer: "command or drop server",
		Sender: "sender", SenderRelay: "sender's relay", Marker: "trace to hunt for", Vendor: "vendor or documentation",
		Impersonated: "impersonated party", Decoy: "decoy", Recipient: "recipient's side",
	}[r]
}

// Basis is how a value's use is known. A sighting that states none is Held.
type Basis string

// The bases, weakest first.
const (
	Held          Basis = "held"
	Configuration Basis = "configuration"
	UsedByCode    Basis = "used_by_code"
	Observed      Basis = "observed"
)

// Outweighs reports whether b shows more use than other.
func (b Basis) Outweighs(other Basis) bool {
	order := []Basis{Held, Configuration, UsedByCode, Observed}
	return slices.Index(order, cmp.Or(b, Held)) > slices.Index(order, cmp.Or(other, Held))
}

// With joins what two sightings of one value say.
func (s Sighting) With(other Sighting) Sighting {
	strong, weak := s, other
	if other.Basis.Outweighs(s.Basis) {
		strong, weak = other, s
	}
	isInUse := strong.Basis.Outweighs(Held)
	// A comment may name what the code goes on to use.
	isOverruled := weak.Role == Vendor && isInUse
	if !isOverruled && slices.Index(Roles, weak.Role) > slices.Index(Roles, strong.Role) {
		strong.Role = weak.Role
	}
	if !isInUse && weak.Noise == "" && strong.Noise != CertificateEndpoint {
		strong.Noise = ""
	}
	return strong
}

// Add appends a sighting, or joins it to the list's own of that value.
func Add(list []Sighting, s Sighting) []Sighting {
	at := slices.IndexFunc(list, func(known Sighting) bool { return known.Indicator == s.Indicator })
	if at < 0 {
		return append(list, s)
	}
	list[at] = list[at].With(s)
	return list
}
