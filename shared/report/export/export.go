// Package export writes a run's verdict in the formats of other tools.
package export

import (
	"maps"
	"slices"
	"strings"

	"tribunal/shared/answer/objection"
	"tribunal/shared/report/finished"
	"tribunal/shared/report/stix"
	"tribunal/shared/text/escape"
)

// Files returns stix.json, navigator.json, iocs.csv and the drafts under detections/ by name, with what
// is wrong with the assembled STIX bundle.
func Files(d finished.Run) (map[string][]byte, []objection.Finding, error) {
	files, err := Drafts(d)
	if err != nil {
		return nil, nil, err
	}
	bundle := stix.Assemble(d)
	if files["stix.json"], err = escape.JSON(bundle); err != nil {
		return nil, nil, err
	}
	for name, layer := range layers(d) {
		if files[name], err = escape.JSON(layer); err != nil {
			return nil, nil, err
		}
	}
	if files["iocs.csv"], err = indicatorTable(d); err != nil {
		return nil, nil, err
	}
	return files, stix.Check(bundle), nil
}

// DraftsAmong names the drafts in what Files returned.
func DraftsAmong(files map[string][]byte) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(files)), func(name string) bool { return !strings.HasPrefix(name, "detections/") })
}
