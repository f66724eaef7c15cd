// Package bundle names a run's files, reads them, and copies a sealed bundle to a folder.
package bundle

import (
	"tribunal/shared/model"
)

// The files of a bundle that programs read.
const (
	VerdictFile = "verdict.json"
	ClaimsFile  = "claims.json"
	DebateFile  = "debate.json"
	SummaryFile = "run_summary.json"
	TeamFile    = "team.json"
)

const transcriptsFolder = "transcripts/"

// OfflineFile holds what each of the offline agents filed. They have no transcripts, since rules take no turns worth keeping.
const OfflineFile = transcriptsFolder + "offline.json"

// TranscriptFile is where a conversation stands in a bundle.
func TranscriptFile(speaker model.Speaker) string {
	return transcriptsFolder + speaker.Conversation() + ".json"
}
