package msi

import (
	"cmp"
	"slices"
	"strconv"
)

// column is one of a table's, as the table _Columns declares it.
type column struct {
	number int
	name   string
	kind   int
}

const (
	stringColumn, nullable = 0x0800, 0x1000
	streamColumn           = 0x0900
	shortColumn            = 0x0502
	maxCells               = 2_000_000
)

// Row holds a row's values by the names of their columns. Numbers are in decimal.
type Row map[string]string

func (r Row) number(name string) int {
	number, _ := strconv.Atoi(r[name])
	return number
}

func (d *Database) readColumns() {
	const anyString = 0x0d40
	own := []column{{1, "Table", anyString}, {2, "Number", shortColumn}, {3, "Name", anyString}, {4, "Type", shortColumn}}
	d.columns = map[string][]column{}
	for _, row := range d.rows("_Columns", own) {
		d.columns[row["Table"]] = append(d.columns[row["Table"]], column{row.number("Number"), row["Name"], row.number("Type")})
	}
	for _, columns := range d.columns {
		slices.SortStableFunc(columns, func(a, b column) int { return cmp.Compare(a.number, b.number) })
	}
}

// Table returns the rows of a table, or none if the package lacks it.
func (d *Database) Table(name string) []Row { return d.rows(name, d.columns[name]) }

func (d *Database) widthOf(c column) int {
	switch {
	case c.kind&^nullable == streamColumn:
		return 2
	case c.kind&stringColumn != 0:
		return d.stringWidth
	case c.kind&0xff <= 2:
		return 2
	}
	return 4
}

// rows reads a table, which is stored column by column.
func (d *Database) rows(name string, columns []column) []Row {
	data, rowWidth := d.stream("!"+name), 0
	for _, c := range columns {
		rowWidth += d.widthOf(c)
	}
	if rowWidth == 0 {
		return nil
	}
	count := len(data) / rowWidth
	rows := make([]Row, min(count, maxCells/len(columns)))
	d.isCut = d.isCut || count > len(rows)
	for i := range rows {
		rows[i] = Row{}
	}
	for _, c := range columns {
		width := d.widthOf(c)
		for i, row := range rows {
			row[c.name] = d.value(c, data[i*width:][:width])
		}
		data = data[count*width:]
	}
	return rows
}

func (d *Database) value(c column, field []byte) string {
	var stored int64
	for i, b := range field {
		stored |= int64(b) << (8 * i)
	}
	switch {
	case stored == 0 || c.kind&^nullable == streamColumn:
		return ""
	case c.kind&stringColumn == 0:
		return strconv.FormatInt(stored-1<<(8*len(field)-1), 10)
	case stored < int64(len(d.Strings)):
		return d.Strings[stored]
	}
	return ""
}
