package verdict

// The decisions of a first look.
const (
	Clear  = "clear"
	SendOn = "send_on"
)

// SureEnough is the least confidence with which a first look clears a file.
const SureEnough = 0.8

// StatedLook is the input of file_first_look. Its reason comes first, so that a model writes that before it decides.
type StatedLook struct {
	Reason     string   `json:"reason" jsonschema:"One or two sentences: what the file is and does, and what decides it"`
	Evidence   []string `json:"evidence" jsonschema:"ev_ ids behind the reason"`
	Decision   string   `json:"decision" jsonschema:"clear or send_on"`
	Confidence *float64 `json:"confidence" jsonschema:"0 to 1: how sure the decision is"`
}

// Look is a first look as it is published. It is no verdict: it only lets the one before it stand, or calls the team.
type Look struct {
	StatedLook
	Model string `json:"model"`
	// Cleared is true when it decided so, and the checks found nothing wrong.
	Cleared bool `json:"cleared"`
}
