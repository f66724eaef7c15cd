package pdf

import (
	"bytes"
	"cmp"
	"math"
	"slices"
	"strconv"

	"tribunal/shared/coverage"
)

const (
	maxValues     = 8_000_000
	maxReferences = 32
	// dictionaryCost is the number of values that take as much memory as an empty dictionary, or a numbered object.
	dictionaryCost = 6
)

// indirect is one version of a numbered object.
type indirect struct {
	number, generation int
	value              object
	// start and end place it in the file. A packed object starts where its stream does, and has no end.
	start, end int
	// nested says that it stands inside another object.
	nested bool
}

// rank orders the versions of an object, the one in force last.
func (i indirect) rank() int {
	if i.nested {
		return -1
	}
	return i.start
}

// file holds every object that stands in the bytes. The cross-reference table is not followed, so a
// broken or lying one hides nothing, and objects that a later revision replaced are still seen.
type file struct {
	Document
	objects  []indirect
	byNumber map[reference][]int
	trailer  dictionary
	// trailers holds the trailer of every revision.
	trailers []dictionary
	// unpacked holds the streams from which objects were read.
	unpacked map[*stream]bool
	// crossReferences holds the streams that a trailer points to as its table. Only Walk looks for them.
	crossReferences map[*stream]bool
	attached        map[*stream]bool
	cipher          *decrypter
	// values, scanned and inflated are what is left of the budgets.
	values, scanned         int
	inflated, inflatedLimit int64
}

func note(list *[]string, text string) {
	if len(*list) < 32 && !slices.Contains(*list, text) {
		*list = append(*list, text)
	}
}

func (f *file) withinBudget() bool {
	if f.values < 0 || f.scanned < 0 {
		f.Unread.Add(coverage.Limit, "its objects are past the limit of count or of work")
		return false
	}
	return true
}

// scan reads each "N G obj". One that stands inside a stream counts too, behind any other of its number.
func (f *file) scan(data []byte) {
	covered := 0
	for at := 0; f.withinBudget(); {
		next := bytes.Index(data[at:], []byte("obj"))
		if next < 0 {
			break
		}
		at += next + len("obj")
		generation, before, ok := numberBefore(data[:at-len("obj")])
		number, before, numbered := numberBefore(before)
		if !ok || !numbered {
			continue
		}
		l := f.lexer(data, at)
		value := l.object(0)
		if entries, ok := value.(dictionary); ok && l.accept("stream") {
			raw, offset := l.streamData(entries)
			value = &stream{entries, raw, offset, number, generation}
			if entries["Type"] == name("XRef") && at >= covered {
				f.addTrailer(entries)
			}
		}
		f.add(indirect{number, generation, value, len(before), l.at, at < covered})
		f.scanned -= l.at - at
		covered = max(covered, l.at)
	}
	for at := 0; f.withinBudget(); {
		next := bytes.Index(data[at:], []byte("trailer"))
		if next < 0 {
			break
		}
		l := f.lexer(data, at+next+len("trailer"))
		if entries, ok := l.object(0).(dictionary); ok {
			f.addTrailer(entries)
		}
		at = l.at
	}
}

func (f *file) addTrailer(entries dictionary) {
	f.trailers = append(f.trailers, entries)
	for _, key := range []name{"Root", "Info", "Encrypt", "ID"} {
		if value := entries[key]; value != nil {
			f.trailer[key] = value
		}
	}
}

func (f *file) add(item indirect) {
	f.values -= dictionaryCost
	key := reference(item.number)
	versions := f.byNumber[key]
	if !item.nested || len(versions) == 0 {
		f.byNumber[key] = append(versions, len(f.objects))
	}
	f.objects = append(f.objects, item)
}

func numberBefore(data []byte) (number int, before []byte, ok bool) {
	end := len(data)
	for end > 0 && isSpace(data[end-1]) {
		end--
	}
	start := end
	for start > 0 && end-start < 10 && isDigit(data[start-1]) {
		start--
	}
	number, err := strconv.Atoi(string(data[start:end]))
	return number, data[:start], err == nil
}

// streamData believes /Length only when "endstream" stands there.
func (l *lexer) streamData(entries dictionary) (raw []byte, offset int) {
	rest := bytes.TrimPrefix(bytes.TrimPrefix(bytes.TrimLeft(l.data[l.at:], " "), []byte("\r")), []byte("\n"))
	start := len(l.data) - len(rest)
	if length, ok := entries["Length"].(int); ok && length >= 0 && length <= len(rest) {
		if l.at = start + length; l.accept("endstream") {
			return rest[:length], start
		}
	}
	content, _, _ := bytes.Cut(rest, []byte("endstream"))
	l.at = start + len(content)
	return bytes.TrimSuffix(bytes.TrimSuffix(content, []byte("\n")), []byte("\r")), start
}

// restoreLastBytes gives a stream back what was taken for a line end, where a /Length in another object says that it is data.
func (f *file) restoreLastBytes(data []byte) {
	for _, item := range f.objects {
		if s, isStream := item.value.(*stream); isStream {
			length := f.integer(s.dictionary["Length"])
			if length > len(s.raw) && length <= item.end-s.offset && item.end-s.offset-len(s.raw) <= len("\r\n") {
				s.raw = data[s.offset : s.offset+length]
			}
		}
	}
}

// openObjectStreams adds the objects that are packed in streams.
func (f *file) openObjectStreams() {
	f.unpacked = map[*stream]bool{}
	for _, item := range f.objects {
		packed, ok := item.value.(*stream)
		if !ok || packed.dictionary["First"] == nil || packed.dictionary["N"] == nil {
			continue
		}
		data := f.decode(packed)
		first := f.integer(packed.dictionary["First"])
		if first < 0 || first > len(data) {
			continue
		}
		index := f.lexer(data[:first], 0)
		for f.withinBudget() {
			number, numbered := index.object(0).(int)
			offset, placed := index.object(0).(int)
			if !numbered || !placed || offset < 0 || offset > len(data)-first {
				break
			}
			l := f.lexer(data, first+offset)
			f.add(indirect{number: number, value: l.object(0), start: item.start})
			f.scanned -= l.at - first - offset
			f.unpacked[packed] = true
		}
	}
	// A later revision may replace a packed object with a plain one.
	for _, versions := range f.byNumber {
		slices.SortStableFunc(versions, func(a, b int) int { return cmp.Compare(f.objects[a].rank(), f.objects[b].rank()) })
	}
}

// resolve follows references to the latest version of an object. A loop resolves to nil.
func (f *file) resolve(value object) object {
	for range maxReferences {
		target, isReference := value.(reference)
		if !isReference {
			return value
		}
		versions := f.byNumber[target]
		if len(versions) == 0 {
			return nil
		}
		value = f.objects[versions[len(versions)-1]].value
	}
	note(&f.Anomalies, "a chain of references loops")
	return nil
}

// versions resolves a value to each of the last objects that have had its number.
func (f *file) versions(value object) []object {
	target, isReference := value.(reference)
	if !isReference {
		return []object{value}
	}
	var all []object
	indexes := f.byNumber[target]
	for _, i := range indexes[max(len(indexes)-maxReferences, 0):] {
		all = append(all, f.resolve(f.objects[i].value))
	}
	return all
}

func (f *file) dictionary(value object) dictionary {
	switch resolved := f.resolve(value).(type) {
	case dictionary:
		return resolved
	case *stream:
		return resolved.dictionary
	}
	return nil
}

func (f *file) integer(value object) int {
	if number, ok := f.resolve(value).(int); ok {
		return number
	}
	return int(max(min(f.real(value), math.MaxInt32), math.MinInt32))
}

// bounded reads a positive number that is at most most, or else gives the fallback.
func (f *file) bounded(value object, fallback, most int) int {
	if number := f.integer(value); number > 0 {
		return min(number, most)
	}
	return fallback
}

func (f *file) real(value object) float64 {
	switch number := f.resolve(value).(type) {
	case int:
		return float64(number)
	case float64:
		return number
	}
	return 0
}

func (f *file) isTrue(value object) bool { return f.resolve(value) == keyword("true") }

func (f *file) name(value object) name {
	resolved, _ := f.resolve(value).(name)
	return resolved
}

// list returns an array's items, or a single value as a list of one.
func (f *file) list(value object) array {
	switch resolved := f.resolve(value).(type) {
	case nil:
		return nil
	case array:
		return resolved
	default:
		return array{resolved}
	}
}

// wholeList is list, with the numbers that a long array was first read without.
func (f *file) wholeList(value object) array {
	items := f.list(value)
	if len(items) == 0 {
		return nil
	}
	source, isAbridged := items[len(items)-1].(abridged)
	if !isAbridged {
		return items
	}
	f.scanned -= len(source)
	if !f.withinBudget() {
		return nil
	}
	l := f.lexer(source, 0)
	l.keepsNumbers = true
	return l.array(0)
}

// bytes returns the content of a string or a stream.
func (f *file) bytes(value object) []byte {
	switch resolved := f.resolve(value).(type) {
	case string:
		if f.scanned -= len(resolved); f.withinBudget() {
			return []byte(resolved)
		}
	case *stream:
		return f.decode(resolved)
	}
	return nil
}
