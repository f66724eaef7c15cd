package workbook

import (
	_ "embed"
	"strconv"
	"strings"
	"sync"
)

// functionList has the tables Ftab and Cetab of MS-XLS and MS-XLSB, in order. "number:" before a name says where a run
// starts, and "/count" after it gives the arguments of a function that always has as many.
//
//go:embed functions.txt
var functionList string

type function struct {
	name      string
	arguments int
}

var functions = sync.OnceValue(func() map[int]function {
	all, number := map[int]function{}, 0
	for entry := range strings.FieldsSeq(functionList) {
		if start, rest, ok := strings.Cut(entry, ":"); ok {
			number, _ = strconv.Atoi(start)
			entry = rest
		}
		name, count, _ := strings.Cut(entry, "/")
		arguments, _ := strconv.Atoi(count)
		all[number] = function{name, arguments}
		number++
	}
	return all
})
