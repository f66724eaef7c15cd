package export

import (
	"bytes"
	"encoding/csv"
	"strings"

	"tribunal/shared/ioc"
	"tribunal/shared/report/finished"
	"tribunal/shared/text/escape"
)

// indicatorTable writes iocs.csv. Each row stands alone, since rows from many runs end up in one sheet.
func indicatorTable(d finished.Run) ([]byte, error) {
	rows := [][]string{{"type", "value", "defanged", "role", "basis", "evidence", "from", "verdict", "sample_sha256", "run_id", "tlp", "label", "coverage", "serves_as"}}
	for _, indicator := range d.Verdict.Indicators {
		row := []string{
			indicator.Type, indicator.Value, ioc.Defang(indicator.Indicator), escape.Text(indicator.RoleWords()), d.BasisOf(indicator),
			strings.Join(indicator.Evidence, " "), escape.Text(strings.Join(d.Trails(indicator.Evidence), " / ")),
			d.Verdict.Name(), d.Summary.Sample.SHA256, d.Summary.RunID, d.Marking(), d.Summary.Label, string(d.Verdict.Coverage), escape.Text(string(indicator.ServesAs)),
		}
		for i := range row {
			row[i] = escape.Cell(row[i])
		}
		rows = append(rows, row)
	}
	var table bytes.Buffer
	err := csv.NewWriter(&table).WriteAll(rows)
	return table.Bytes(), err
}
