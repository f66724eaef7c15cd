package javascript

import (
	"encoding/binary"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/dop251/goja"

	"tribunal/shared/code/effect"
	"tribunal/shared/code/interpret"
	"tribunal/shared/code/interpret/com"
	"tribunal/shared/code/interpret/pure"
	"tribunal/shared/text/lazy"
)

// standIn is an object of the host, or a value that is not known. Any member can be read from it, and it can be called.
type standIn struct {
	value interpret.Value
	// receiver and member are set for what was read from another stand-in.
	receiver *standIn
	member   string
	// stored holds what the code or a model has put in it.
	stored map[string]goja.Value
	// isSettled is set for the result of a promise, which must not be taken for another promise.
	isSettled bool
	isCOM     bool
}

func (s *standIn) name() string {
	unknown, _ := s.value.(interpret.Unknown)
	return unknown.Name
}

// An unknown value is written in a string with the effect that it came from, which so survives being joined with others.
const markStart = "<unknown"

var mark = lazy.Regexp(`<unknown(\d*)>`)

func marked(unknown interpret.Unknown) string {
	written := interpret.Text(unknown)
	if len(unknown.From) == 0 {
		return written
	}
	return strings.Replace(written, effect.Unknown, markStart+strconv.Itoa(unknown.From[len(unknown.From)-1])+">", 1)
}

func unmarked(s string) string {
	if !strings.Contains(s, markStart) {
		return s
	}
	return mark().ReplaceAllLiteralString(s, effect.Unknown)
}

func (e *engine) standInOf(value goja.Value) *standIn {
	object, _ := value.(*goja.Object)
	return e.standIns[object]
}

// isUnknown looks only into short strings, since it is asked at every comparison.
func (e *engine) isUnknown(value goja.Value) bool {
	if s, ok := value.(goja.String); ok {
		return s.Length() >= len(effect.Unknown) && s.Length() < 512 && strings.Contains(s.String(), markStart)
	}
	return e.standInOf(value) != nil
}

func (e *engine) isWhollyUnknown(value goja.Value) bool {
	return e.isUnknown(value) && strings.ReplaceAll(unmarked(value.String()), effect.Unknown, "") == ""
}

// export turns a value of the engine into one of the core.
func (e *engine) export(value goja.Value) interpret.Value { return e.exportTo(value, 2) }

func (e *engine) exportTo(value goja.Value, depth int) interpret.Value {
	switch v := value.(type) {
	case nil:
		return nil
	case goja.String:
		e.pay(v.Length() / 32)
		return e.exportText(v.String())
	case *goja.Object:
		return e.exportObject(v, depth)
	case *goja.Symbol:
		return nil
	}
	if goja.IsBigInt(value) {
		return value.String()
	}
	return value.Export()
}

func (e *engine) exportText(s string) interpret.Value {
	if !strings.Contains(s, markStart) {
		return s
	}
	unknown := interpret.Unknown{Text: unmarked(s)}
	for _, found := range mark().FindAllStringSubmatch(s, 8) {
		if place, err := strconv.Atoi(found[1]); err == nil && place < len(e.Effects) && !slices.Contains(unknown.From, place) {
			unknown.From = append(unknown.From, place)
		}
	}
	return unknown
}

func (e *engine) exportObject(object *goja.Object, depth int) interpret.Value {
	const maxKeys = 32
	if s := e.standIns[object]; s != nil {
		return s.value
	}
	if data, ok := e.bytesOf(object); ok {
		return e.NewBytes(slices.Clone(data))
	}
	switch class := object.ClassName(); {
	case class == "String":
		return e.exportText(object.String())
	case depth == 0 || object == e.vm.GlobalObject():
	case class == "Array":
		list := e.NewList(e.lengthOf(object))
		e.pay(4 * len(list.Items))
		for i := range list.Items {
			list.Items[i] = e.exportTo(object.Get(strconv.Itoa(i)), depth-1)
		}
		return list
	case class == "Object":
		table, keys := &interpret.Map{}, object.Keys()
		e.pay(4 * len(keys))
		for _, key := range keys[:min(len(keys), maxKeys)] {
			table.Put(e.Machine, key, e.exportTo(object.Get(key), depth-1))
		}
		return table
	}
	return interpret.Unknown{}
}

// bytesOf returns the bytes of a buffer or of an array of bytes, which it shares.
func (e *engine) bytesOf(value goja.Value) ([]byte, bool) {
	switch kind := value.ExportType(); kind {
	case reflect.TypeFor[[]byte]():
		return value.Export().([]byte), true
	case reflect.TypeFor[[]uint16](), reflect.TypeFor[[]uint32](), reflect.TypeFor[[]int8]():
		data, err := binary.Append(nil, binary.LittleEndian, value.Export())
		return data, err == nil
	case reflect.TypeFor[goja.ArrayBuffer]():
		return value.Export().(goja.ArrayBuffer).Bytes(), true
	}
	return nil, false
}

// value turns a value of the core into one of the engine.
func (e *engine) value(v interpret.Value) goja.Value {
	switch v := v.(type) {
	case nil:
		return goja.Undefined()
	case bool, int64, float64:
		return e.vm.ToValue(v)
	case string, interpret.Char:
		return goja.StringFromUTF16(pure.Units(interpret.Text(v)))
	case *interpret.Bytes:
		if v.Taint != nil {
			return e.value(*v.Taint)
		}
		return e.newBytes(v.Data)
	case *interpret.List:
		items := make([]any, len(v.Items))
		for i, item := range v.Items {
			items[i] = e.value(item)
		}
		return e.vm.NewArray(items...)
	case interpret.Unknown:
		// What is partly known is text, such as a folder's name.
		if v.Text != "" {
			return e.vm.ToValue(marked(v))
		}
	}
	return e.wrap(&standIn{value: v})
}

func (e *engine) newBytes(data []byte) goja.Value {
	made, err := e.vm.New(e.vm.Get("Uint8Array"), e.vm.ToValue(e.vm.NewArrayBuffer(data)))
	return rethrow(made, err)
}

func (e *engine) named(path string) goja.Value { return e.value(interpret.Unknown{Name: path}) }

func (e *engine) settled(unknown interpret.Unknown) goja.Value {
	unknown.Text = ""
	return e.wrap(&standIn{value: unknown, isSettled: true})
}

func (e *engine) wrap(s *standIn) *goja.Object {
	e.pay(100)
	e.Alloc(4 * objectBytes)
	if e.traps == nil {
		e.traps = e.newTraps()
	}
	target := e.vm.ToValue(func(goja.ConstructorCall) *goja.Object { return nil }).(*goja.Object)
	proxy := e.vm.ToValue(e.vm.NewProxy(target, e.traps)).(*goja.Object)
	e.standIns[target], e.standIns[proxy] = s, s
	return proxy
}

func (e *engine) newTraps() *goja.ProxyTrapConfig {
	return &goja.ProxyTrapConfig{
		Get: func(target *goja.Object, key string, _ goja.Value) goja.Value {
			if key == "prototype" {
				return target.Get(key)
			}
			return e.member(e.standIns[target], key)
		},
		GetSym: func(target *goja.Object, key *goja.Symbol, _ goja.Value) goja.Value {
			return e.protocol(e.standIns[target], key)
		},
		Set: func(target *goja.Object, key string, value, _ goja.Value) bool {
			e.store(e.standIns[target], key, value)
			return key != "prototype" || target.Set(key, value) == nil
		},
		// A with statement asks for every name, and only the host's members start with a capital or are these few.
		Has: func(_ *goja.Object, key string) bool {
			e.touch()
			return key == "prototype" || key == "write" || key != "" && key[0] >= 'A' && key[0] <= 'Z' && e.vm.Get(key) == nil
		},
		Apply: func(target *goja.Object, _ goja.Value, arguments []goja.Value) goja.Value {
			return e.call(e.standIns[target], arguments)
		},
		Construct: func(target *goja.Object, arguments []goja.Value, _ *goja.Object) *goja.Object {
			if made, ok := e.call(e.standIns[target], arguments).(*goja.Object); ok {
				return made
			}
			return e.wrap(&standIn{value: interpret.Unknown{}})
		},
	}
}

// protocol gives the members by which the language turns a value into text or a number, or goes through it.
func (e *engine) protocol(s *standIn, key *goja.Symbol) goja.Value {
	switch key {
	case goja.SymToPrimitive:
		return e.vm.ToValue(func(call goja.FunctionCall) goja.Value {
			e.touch()
			if call.Argument(0).String() == "number" {
				e.lastNumberAt = e.touches
				return e.vm.ToValue(math.NaN())
			}
			return e.textOf(s)
		})
	case goja.SymIterator:
		return e.vm.ToValue(func(goja.FunctionCall) goja.Value {
			items := e.vm.NewArray(e.settled(interpret.Derived(s.value)), e.settled(interpret.Derived(s.value)))
			values, _ := goja.AssertFunction(items.GetSymbol(goja.SymIterator))
			return rethrow(values(items))
		})
	}
	return goja.Undefined()
}

func (e *engine) textOf(s *standIn) goja.Value {
	if unknown, ok := s.value.(interpret.Unknown); ok {
		return e.vm.ToValue(marked(unknown))
	}
	return e.vm.ToValue(interpret.Text(s.value))
}

func (e *engine) member(s *standIn, key string) goja.Value {
	if known, ok := s.stored[key]; ok {
		return known
	}
	if key == "then" && (s.isSettled || s.isCOM) || key == "toJSON" || key == "__esModule" {
		return goja.Undefined()
	}
	_, isObject := s.value.(interpret.Object)
	if isObject && !com.IsMethod(s.value, key) {
		return e.fromCOM(com.Call(e.Machine, s.value, key, nil))
	}
	path := strings.TrimPrefix(s.name()+"."+key, ".")
	value := e.modelled(path)
	if value == nil {
		unknown := interpret.Unknown{Name: path[max(len(path)-120, 0):], From: interpret.Sources(s.value)}
		value = e.wrap(&standIn{value: unknown, receiver: s, member: key, isCOM: s.isCOM})
	}
	if !isObject {
		s.put(key, value)
	}
	return value
}

func (s *standIn) put(key string, value goja.Value) {
	if s.stored == nil {
		s.stored = map[string]goja.Value{}
	}
	s.stored[key] = value
}

func (e *engine) fromCOM(v interpret.Value) goja.Value {
	value := e.value(v)
	if s := e.standInOf(value); s != nil {
		s.isCOM = true
	}
	return value
}
