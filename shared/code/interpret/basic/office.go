package basic

import (
	"slices"
	"strings"
	"time"

	"tribunal/shared/code/interpret"
	syntax "tribunal/shared/formats/basic"
)

// slotOf reports whether an expression is a cell or a variable of the document, such as Range("A1").Value.
// Macros write those and read them back. What the file itself holds there is not known.
func (in *interpreter) slotOf(e syntax.Expression) (kind string, place args, isSlot bool) {
	if member, is := e.(*syntax.Member); is && slices.Contains([]string{"value", "value2", "text"}, strings.ToLower(member.Name)) {
		e = member.Object
	}
	call, isCall := e.(*syntax.Apply)
	if !isCall || len(call.Arguments) == 0 {
		return "", nil, false
	}
	switch callee := call.Callee.(type) {
	case *syntax.Name:
		kind = callee.Name
	case *syntax.Member:
		kind = strings.ToLower(callee.Name)
	}
	if _, isOwn := in.procedureNamed(kind); !isSlotKind(kind) || isOwn || in.find(kind) != nil || in.fields[kind] {
		return "", nil, false
	}
	return kind, in.evalAll(call.Arguments), true
}

func isSlotKind(kind string) bool {
	return kind == "range" || kind == "cells" || kind == "variables" || strings.HasSuffix(kind, "documentproperties")
}

func slotKey(kind string, place args) string { return kind + " " + place.Text(0) + " " + place.Text(1) }

func (in *interpreter) writeSlot(kind string, place args, v value) {
	in.Saw(v)
	if place.Known() {
		in.slots.Put(in.Machine, slotKey(kind, place), v)
	}
}

// readSlot returns what the macro wrote, if the expression is a slot's value.
func (in *interpreter) readSlot(e syntax.Expression) (value, bool) {
	if len(in.slots.Keys) == 0 {
		return nil, false
	}
	kind, place, isSlot := in.slotOf(e)
	if v, written := in.slots.Get(slotKey(kind, place)); written {
		return v, true
	}
	return unknown{Name: kind}, isSlot
}

// worksheetFunction holds those of Excel's functions that decoders borrow.
func (in *interpreter) worksheetFunction(name string, a args) (value, bool) {
	switch name {
	case "hex2dec":
		return interpret.Number("0x" + a.Text(0))
	case "bin2dec":
		return interpret.Number("0b" + a.Text(0))
	case "bitxor":
		return logical("xor", a.At(0), a.At(1)), true
	case "substitute":
		return in.BasicText("replace", a)
	case "unichar":
		return in.BasicText("chrw", a)
	}
	return nil, false
}

// calendar holds the functions on dates, which are days since the end of 1899.
func calendar(name string, a args) (value, bool) {
	const epoch, day = 25569, 24 * 60 * 60
	date := time.Unix(int64(a.Int(0, 0)-epoch)*day, 0).UTC()
	_, isDate := a.At(0).(int64)
	switch name {
	case "dateserial":
		return time.Date(a.Int(0, 0), time.Month(a.Int(1, 0)), a.Int(2, 0), 0, 0, 0, 0, time.UTC).Unix()/day + epoch, true
	case "year":
		return int64(date.Year()), isDate
	case "month":
		return int64(date.Month()), isDate
	case "day":
		return int64(date.Day()), isDate
	case "weekday":
		return int64(date.Weekday()) + 1, isDate && len(a) == 1
	case "datediff":
		_, isDate = a.At(1).(int64)
		return int64(a.Int(2, 0) - a.Int(1, 0)), isDate && a.Text(0) == "d"
	}
	return nil, false
}
