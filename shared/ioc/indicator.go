// Package ioc finds, classifies, defangs and refangs indicators of compromise.
package ioc

// The types of indicator.
const (
	URL         = "url"
	Domain      = "domain"
	IPv4        = "ipv4"
	IPv6        = "ipv6"
	Email       = "email"
	MD5         = "md5"
	SHA1        = "sha1"
	SHA256      = "sha256"
	FilePath    = "file_path"
	RegistryKey = "registry_key"
	Mutex       = "mutex"
	UserAgent   = "user_agent"
	URIPath     = "uri_path"
	Port        = "port"
	// Key is a cipher's, as text if it is printable, and otherwise as "hex:" and its digits.
	Key = "key"
)

// Types lists every type of indicator.
var Types = []string{URL, Domain, IPv4, IPv6, Email, MD5, SHA1, SHA256, FilePath, RegistryKey, Mutex, UserAgent, URIPath, Port, Key}

// Indicator is a typed value, in its plain (not defanged) form.
type Indicator struct {
	Type  string `json:"type" jsonschema:"url, domain, ipv4, ipv6, email, md5, sha1, sha256, file_path, registry_key, mutex, user_agent, uri_path, port or key"`
	Value string `json:"value"`
}

// Sighting is an indicator as a tool found it.
type Sighting struct {
	Indicator
	// Where locates it for a reader: an offset, an address, a part's name or a process.
	Where string `json:"where,omitempty"`
	// Noise says why the value is probably no indicator, such as "xml schema". It is empty otherwise.
	Noise string `json:"noise,omitempty"`
	Role  Role   `json:"role,omitempty"`
	Basis Basis  `json:"basis,omitempty"`
}
