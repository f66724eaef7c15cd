package export

import (
	"strings"

	"tribunal/shared/ioc"
	"tribunal/shared/report/finished"
	"tribunal/shared/text/printable"
)

// mutexNames returns SQL literals of the names under which Windows lists the published mutexes.
func mutexNames(d finished.Run) (names []string) {
	for _, indicator := range d.Verdict.Indicators {
		if indicator.Type == ioc.Mutex && printable.Line(indicator.Value) == indicator.Value {
			name := indicator.Value[strings.LastIndexByte(indicator.Value, '\\')+1:]
			names = append(names, "'"+strings.ReplaceAll(name, "'", "''")+"'")
		}
	}
	return names
}
