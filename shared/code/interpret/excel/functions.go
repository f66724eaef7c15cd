package excel

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"tribunal/shared/code/effect"
	"tribunal/shared/code/interpret"
	"tribunal/shared/code/interpret/clr"
)

// The functions that Visual Basic and .NET have under other names.
const (
	asInBasic = " CHAR=chr UNICHAR=chrw CODE=asc UNICODE=ascw LEN=len MID=mid LEFT=left RIGHT=right UPPER=ucase LOWER=lcase TRIM=trim "
	asInMath  = " INT=floor TRUNC=truncate ROUNDDOWN=truncate ROUNDUP=ceiling ABS=abs SQRT=sqrt POWER=pow SIGN=sign LN=log EXP=exp " +
		"SIN=sin COS=cos TAN=tan ATAN=atan PI=pi "
)

// errorValue is the name of an unknown value that is known to be an error, such as #N/A.
const errorValue = "#ERROR"

func renamed(table string, function name) (string, bool) {
	_, rest, listed := strings.Cut(table, " "+string(function)+"=")
	other, _, _ := strings.Cut(rest, " ")
	return other, listed
}

func (in *interpreter) pure(function name, a args) (value, bool) {
	if other, listed := renamed(asInBasic, function); listed {
		if f, isReal := a.At(0).(float64); isReal && strings.HasPrefix(other, "chr") {
			a[0] = math.Trunc(f + 1e-9)
		}
		// LEFT and RIGHT take one character unless told.
		return in.BasicText(other, append(a, int64(1)))
	}
	switch function {
	case "CONCATENATE":
		return in.Join(a, ""), true
	case "T", "DEREF":
		return a.At(0), true
	case "IFERROR", "ISERROR", "ISERR", "ISNA":
		u, isUnknown := a.At(0).(unknown)
		switch {
		case isUnknown && u.Name != errorValue:
			return u, true
		case function != "IFERROR":
			return isUnknown, true
		case isUnknown:
			return a.At(1), true
		}
		return a.At(0), true
	case "CHOOSE":
		if !interpret.IsUnknown(a.At(0)) {
			return a.At(a.Int(0, 0)), true
		}
	}
	result, modelled := in.onText(function, a)
	if !modelled {
		result, modelled = onNumbers(function, a)
	}
	if modelled && !a.Known() {
		return interpret.Derived(a...), true
	}
	return result, modelled
}

func (in *interpreter) onText(function name, a args) (value, bool) {
	switch function {
	case "SUBSTITUTE":
		if len(a) > 3 {
			return unknown{}, true
		}
		return in.Replace(a.Text(0), a.Text(1), a.Text(2), -1, false), true
	case "REPLACE":
		start := int64(a.Int(1, 1) - 1)
		return clr.Call(in.Machine, clr.Call(in.Machine, a.Text(0), "Remove", args{start, a.At(2)}), "Insert", args{start, a.Text(3)}), true
	case "REPT":
		return in.Repeat(a.Text(0), a.Int(1, 0)), true
	case "FIND", "SEARCH":
		at, _ := in.BasicText("instr", args{int64(a.Int(2, 1)), a.At(1), a.At(0), function == "SEARCH"})
		if at == int64(0) {
			return unknown{Name: errorValue}, true
		}
		return at, true
	case "EXACT":
		return a.Text(0) == a.Text(1), true
	case "TEXT":
		return clr.Call(in.Machine, a.At(0), "ToString", args{a.At(1)}), true
	case "ADDRESS":
		address := fmt.Sprintf("R%dC%d", a.Int(0, 1), a.Int(1, 1))
		if sheet := a.Text(4); sheet != "" {
			address = "'" + sheet + "'!" + address
		}
		return address, true
	case "ISBLANK":
		return a.At(0) == nil, true
	case "ISTEXT":
		_, is := a.At(0).(string)
		return is, true
	}
	return nil, false
}

func onNumbers(function name, a args) (value, bool) {
	x, isNumber := interpret.Float(a.At(0))
	y, _ := interpret.Float(a.At(1))
	if other, listed := renamed(asInMath, function); listed && isNumber {
		return clr.Math(other, x, y)
	}
	i, j := int64(x), int64(y)
	switch function {
	case "VALUE", "N":
		return interpret.Whole(x), isNumber
	case "ISNUMBER":
		_, isText := a.At(0).(string)
		return !isText && a.At(0) != nil, true
	case "NOT":
		return x == 0, true
	case "TRUE", "FALSE":
		return function == "TRUE", true
	case "ROUND":
		return interpret.Whole(math.Round(x*math.Pow(10, y)) / math.Pow(10, y)), true
	case "MOD":
		return interpret.Whole(x - y*math.Floor(x/y)), y != 0
	case "QUOTIENT":
		return interpret.Whole(math.Trunc(x / y)), y != 0
	case "BITXOR":
		return i ^ j, true
	case "BITAND":
		return i & j, true
	case "BITOR":
		return i | j, true
	case "HEX2DEC", "BIN2DEC", "OCT2DEC", "DECIMAL":
		base := map[name]int{"HEX2DEC": 16, "BIN2DEC": 2, "OCT2DEC": 8, "DECIMAL": int(j)}[function]
		n, err := strconv.ParseInt(a.Text(0), base, 64)
		return n, err == nil
	}
	return nil, false
}

// host holds the functions that reach beyond the workbook.
func (in *interpreter) host(function name, a args) value {
	switch function {
	case "EXEC":
		return in.Start("EXEC", a.At(0), false)
	case "CALL":
		in.Do(effect.Loads, "CALL", a.At(0))
		return in.Native(a.Text(1), a[min(3, len(a)):])
	case "REGISTER":
		in.registered[name(strings.ToUpper(a.Text(3)))] = a.Text(1)
		return in.Do(effect.Loads, "REGISTER", a.At(0), a.At(1))
	case "FOPEN":
		in.Alloc(32)
		in.files = append(in.files, a.At(0))
		return int64(len(in.files))
	case "FWRITE":
		in.WriteFile("FWRITE", args(in.files).At(a.Int(0, 0)-1), a.At(1), true)
	case "FWRITELN":
		in.WriteFile("FWRITE", args(in.files).At(a.Int(0, 0)-1), in.Concat(a.At(1), "\r\n"), true)
	case "FILE.DELETE":
		return in.Do(effect.Deletes, "FILE.DELETE", a.At(0))
	case "WEBSERVICE":
		return in.Do(effect.Fetches, "WEBSERVICE", a.At(0))
	case "GET.WORKSPACE", "GET.WINDOW", "GET.DOCUMENT", "WAIT":
		return in.Do(effect.Calls, string(function), a.At(0))
	default:
		if export, isRegistered := in.registered[function]; isRegistered {
			return in.Native(export, a)
		}
		return in.Opaque(string(function), nil, a)
	}
	return true
}
