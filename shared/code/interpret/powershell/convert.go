package powershell

import (
	"cmp"
	"math/big"
	"strings"

	"tribunal/shared/code/interpret"
	"tribunal/shared/code/interpret/clr"
)

// text converts a value to a string, or to an unknown value.
func (in *interpreter) text(v value) value {
	switch x := v.(type) {
	case string, unknown:
		return v
	case *list, *interpret.Bytes:
		separator := " "
		if ofs := in.find("ofs"); ofs != nil && ofs.Value != nil {
			separator = interpret.Text(ofs.Value)
		}
		return in.join(x, separator)
	case *interpret.Map:
		return "System.Collections.Hashtable"
	case *instance:
		if method := x.class.method("tostring", 0); method != nil {
			return interpret.Text(x.class.call(method, x, nil))
		}
	}
	return clr.Call(in.Machine, v, "ToString", nil)
}

func (in *interpreter) join(v value, separator string) value {
	items := in.enumerate(v)
	for i, item := range items {
		if _, nested := item.(*list); nested {
			items = append(in.NewList(len(items)).Items[:0], items...)
			for j := i; j < len(items); j++ {
				if _, nested := items[j].(*list); nested {
					items[j] = "System.Object[]"
				}
			}
			break
		}
	}
	return in.Join(items, separator)
}

// truth converts a value to a bool, or to an unknown value.
func (in *interpreter) truth(v value) value {
	switch x := v.(type) {
	case nil:
		return false
	case bool:
		return x
	case string:
		return x != ""
	case int64:
		return x != 0
	case float64:
		return x != 0
	case *big.Int:
		return x.Sign() != 0
	case interpret.Char:
		return x != 0
	case unknown:
		return interpret.Derived(x)
	case *interpret.Bytes:
		return len(x.Data) > 0
	case *list:
		if _, nested := args(x.Items).At(0).(*list); len(x.Items) == 1 && !nested {
			return in.truth(x.Items[0])
		}
		return len(x.Items) > 0
	}
	return true
}

func (in *interpreter) cast(typeName string, v value) value {
	kind := clr.ShortName(typeName)
	if kind == "void" {
		in.Saw(v)
		return nil
	}
	if clr.IsScalar(kind) {
		if l, isList := v.(*list); isList && len(l.Items) == 1 {
			v = l.Items[0]
		}
		if match, is := v.(*clr.Match); is {
			v = match.String()
		}
		return clr.Convert(in.Machine, kind, v)
	}
	if interpret.IsUnknown(v) {
		return v
	}
	if element, isArray := strings.CutSuffix(kind, "[]"); isArray {
		return in.castArray(element, v)
	}
	switch kind {
	case "string":
		return in.text(v)
	case "bool", "boolean", "switch":
		return in.truth(v)
	case "type":
		return clr.Type{Name: interpret.Text(v)}
	case "regex":
		if _, isText := v.(string); isText {
			return clr.NewRegex(in.Machine, v, 0)
		}
	case "array", "arraylist", "list":
		return clr.New(in.Machine, "ArrayList", args{&list{Items: in.enumerate(v)}})
	case "memorystream", "stringbuilder", "streamreader", "random":
		if _, isObject := v.(interpret.Object); !isObject || kind == "streamreader" {
			return clr.New(in.Machine, kind, args{v})
		}
	case "wmiclass":
		return in.management(v)
	case "xml":
		return in.parseXML(v)
	case "bigint", "biginteger", "ipaddress", "guid", "datetime":
		if _, isObject := v.(interpret.Object); !isObject {
			return clr.New(in.Machine, kind, args{cmp.Or(v, value(int64(0)))})
		}
	case "timespan", "version", "fileinfo", "directoryinfo":
		return unknown{}
	}
	if table, isTable := v.(*interpret.Map); isTable && in.classes[kind] != nil {
		return in.fill(in.classes[kind].construct(nil), table)
	}
	return v
}

// fill sets an object's properties from a table.
func (in *interpreter) fill(object value, properties *interpret.Map) value {
	for i, key := range properties.Keys {
		clr.Set(in.Machine, object, interpret.Text(key), properties.Values[i])
	}
	return object
}

func (in *interpreter) castArray(element string, v value) value {
	if _, isBytes := v.(*interpret.Bytes); isBytes && element == "byte" || v == nil {
		return v
	}
	if s, isText := v.(string); isText && element == "char" {
		return in.Chars(s)
	}
	items := in.enumerate(v)
	converted := in.NewList(len(items))
	in.Step(len(items) / 2)
	if _, isList := v.(*list); isList && element == "object" {
		return v
	}
	for i, item := range items {
		converted.Items[i] = in.cast(element, item)
	}
	if element != "byte" {
		return converted
	}
	if data, known := interpret.BytesOf(converted); known {
		return &interpret.Bytes{Data: data}
	}
	return interpret.Derived(converted)
}

// isA is the operator -is.
func isA(v value, typeName string) value {
	kind := clr.ShortName(typeName)
	switch v.(type) {
	case nil:
		return false
	case string:
		return kind == "string"
	case bool:
		return kind == "bool" || kind == "boolean"
	case interpret.Char:
		return kind == "char"
	case *block:
		return kind == "scriptblock"
	case int64, float64:
		if !clr.IsScalar(kind) || kind == "char" {
			return false
		}
	case *list, *interpret.Bytes:
		if kind == "array" || kind == "string" {
			return kind == "array"
		}
	}
	return unknown{}
}
