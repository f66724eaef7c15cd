package run

// Where a run's blobs stand. Samples, what is derived from them, working files and bundles each have
// a prefix of their own, so that each can have its own retention.

// SampleKey holds a submitted file.
func SampleKey(sha256 string) string { return "samples/" + sha256 }

// AttachmentKey holds a sandbox report or a capture.
func AttachmentKey(sha256 string) string { return "attachments/" + sha256 }

// DerivedPrefix holds the children and the indexes of a submitted file.
func DerivedPrefix(sha256 string) string { return "derived/" + sha256 + "/" }

// RulesKey holds the archive of a rule set.
func RulesKey(digest string) string { return "rules/" + digest + ".zip" }

// WorkPrefix holds a run's team, passwords, large outputs and model turns.
func WorkPrefix(id string) string { return "runs/" + id + "/" }

// TeamKey holds the team as it was when the run was submitted.
func TeamKey(id string) string { return WorkPrefix(id) + "team.json" }

// PasswordsKey holds the submitter's archive passwords, as a JSON list.
func PasswordsKey(id string) string { return WorkPrefix(id) + "passwords.json" }

// BundlePrefix holds a run's sealed bundle.
func BundlePrefix(id string) string { return "bundles/" + id + "/" }

// Partition holds all of a run's records but its ledger.
func Partition(id string) string { return "run#" + id }

// The sort keys of a run's stages and activities start with these.
const (
	StagePrefix    = "stage#"
	ActivityPrefix = "activity#"
)

// SamplePartition holds the records that belong to a sample and not to one of its runs.
func SamplePartition(sha256 string) string { return "sample#" + sha256 }

// AttachmentPartition names the runs that use an attachment.
func AttachmentPartition(sha256 string) string { return "attachment#" + sha256 }
