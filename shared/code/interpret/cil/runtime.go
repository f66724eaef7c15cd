package cil

import (
	"math"
	"math/bits"
	"strings"

	"tribunal/shared/formats/dotnet"
)

// ofRuntime models the helpers that compilers call, and those that take addresses.
func (c *libraryCall) ofRuntime() (value, bool) {
	switch c.owner {
	case "RuntimeHelpers":
		return c.ofRuntimeHelpers()
	case "Monitor":
		if len(c.args) == 2 {
			c.store(c.args[1], dotnet.Bool, boolean(true))
		}
		return boolean(true), true
	case "GC", "ProjectData":
		return value{}, true
	case "Interlocked":
		return c.interlocked(), true
	case "Object":
		return c.ofObject()
	case "Delegate":
		return c.ofDelegate()
	case "Nullable", "Lazy", "ThreadLocal":
		return c.ofHolder()
	case "BitConverter", "BitOperations":
		return c.ofBits()
	case "IntPtr", "UIntPtr":
		return c.ofPointer()
	case "Marshal":
		return c.ofMarshal()
	case "Environment", "Thread":
		if c.Name == "Exit" || c.Name == "FailFast" {
			panic(deadEnd{})
		}
		// An iterator only compares the thread's number with itself.
		return integer(1), strings.HasSuffix(c.Name, "ManagedThreadId") && c.frame != nil && strings.Contains(c.frame.method.Owner.Name, "<")
	}
	return c.ofException()
}

func (c *libraryCall) ofRuntimeHelpers() (value, bool) {
	switch c.Name {
	case "InitializeArray", "CreateSpan":
		field := as[*mirror](c.arg(len(c.args) - 1)).member
		if field == nil || field.Def == nil {
			panic(untold{})
		}
		if c.Name == "CreateSpan" {
			data, of := c.fieldData(field.Def), itemType(c.returns())
			return refer(c.spanAt(data, 0, of, data.length()/max(widthOf(of.Kind), 1))), true
		}
		a := numbers(c.args[0])
		c.Scan(len(a.bytes.Data))
		copy(a.bytes.Data, c.index.Data(field.Def.RVA, uint32(len(a.bytes.Data))))
		return value{}, true
	case "get_OffsetToStringData":
		return integer(0), true // the address of a string is here that of its characters
	case "RunClassConstructor":
		c.initialise(as[*mirror](c.arg(0)).typeOnly().Def)
		return value{}, true
	case "GetObjectValue":
		return c.arg(0), true
	}
	return value{}, false
}

func (c *libraryCall) interlocked() value {
	old := c.pointee(c.arg(0))
	var updated value
	switch c.Name {
	case "Exchange":
		updated = c.arg(1)
	case "CompareExchange":
		if c.keyOf(old) != c.keyOf(c.arg(2)) {
			return old
		}
		updated = c.args[1]
	case "Increment":
		old = c.binary(&dotnet.Opcode{Op: dotnet.Add}, old, integer(1))
		updated = old
	default:
		panic(untold{})
	}
	c.store(c.args[0], storage(itemType(c.param(0))), updated)
	return old
}

func (c *libraryCall) ofObject() (value, bool) {
	switch c.Name {
	case ".ctor":
		return refer(c.newObject(c.Owner)), true
	case "ReferenceEquals":
		is, known := holds(&dotnet.Opcode{Op: dotnet.Ceq}, c.arg(0), c.arg(1))
		return boolean(is), known
	}
	return value{}, false
}

func (c *libraryCall) ofDelegate() (value, bool) {
	switch c.Name {
	case "Combine":
		combined := *as[*delegate](c.arg(1))
		if combined.before != nil || c.args[0].isUnknown() {
			panic(untold{})
		}
		combined.before, _ = c.args[0].ref.(*delegate)
		return refer(&combined), true
	case "DynamicInvoke":
		method, args := as[*delegate](c.this).method, c.spread(0)
		for i := range min(len(args), len(method.Params)) {
			args[i] = c.fitted(args[i], method.Params[i])
		}
		return box(c.apply(c.this, args...), method.Returns), true
	}
	return value{}, false
}

// ofHolder models a Nullable as its value or null, and a Lazy as its value.
func (c *libraryCall) ofHolder() (value, bool) {
	switch {
	case c.Name == ".ctor" && c.owner != "Nullable":
		return c.apply(c.arg(0)), true
	case c.Name == ".ctor":
		return c.arg(0), true
	case c.Name == "get_HasValue" && !c.this.isUnknown():
		return boolean(!c.this.isNull()), true
	case c.Name == "GetValueOrDefault" && c.this.isNull() && len(c.args) == 1:
		return c.args[0], true
	}
	return c.this, c.Name == "get_Value" || c.Name == "GetValueOrDefault"
}

func (c *libraryCall) ofBits() (value, bool) {
	result := value{kind: c.argOrNull().kind, how: c.argOrNull().how}
	switch of := c.param(0); {
	case c.Name == "GetBytes" && widthOf(of.Kind) > 0:
		return c.bytesOfNumber(), true
	case c.Name == "ToDouble" || c.Name == "ToSingle":
		return c.read(numbers(c.arg(0)), c.numberOr(1, 0), c.Returns.Kind), true
	case c.Name == "DoubleToInt64Bits":
		result.kind, result.n = int64Kind, int64(c.number(0))
	case c.Name == "Int64BitsToDouble":
		result = float(math.Float64frombits(uint64(c.number(0))))
	case (c.Name == "RotateLeft" || c.Name == "RotateRight") && of.Kind == dotnet.Uint32:
		turn := c.number(1)
		if c.Name == "RotateRight" {
			turn = -turn
		}
		result.n = int64(int32(bits.RotateLeft32(uint32(c.number(0)), turn)))
	default:
		return value{}, false
	}
	return result, true
}

func (c *libraryCall) bytesOfNumber() value {
	a := c.newArray(dotnet.BuiltIn(dotnet.Uint8), widthOf(c.param(0).Kind))
	c.write(a, 0, c.param(0).Kind, c.arg(0))
	return refer(a)
}

func (c *libraryCall) argOrNull() value {
	if len(c.args) == 0 {
		return value{}
	}
	return c.args[0]
}

func (c *libraryCall) ofPointer() (value, bool) {
	switch c.Name {
	case ".ctor", "op_Explicit":
		return c.arg(0), true
	case "ToPointer", "ToInt64":
		return c.this, true
	case "Add", "op_Addition":
		return c.binary(&dotnet.Opcode{Op: dotnet.Add}, c.arg(0), c.arg(1)), true
	}
	return value{}, false
}

// ofMarshal models unmanaged memory that the code itself allocates. Bytes copied to any other are left to package clr, which keeps them.
func (c *libraryCall) ofMarshal() (value, bool) {
	isOwn := func(i int) bool { return i < len(c.args) && c.args[i].kind == address }
	switch {
	case c.Name == "AllocHGlobal" || c.Name == "AllocCoTaskMem":
		return value{kind: address, ref: c.newArray(dotnet.BuiltIn(dotnet.Uint8), c.number(0))}, true
	case strings.HasPrefix(c.Name, "Free"):
	case c.Name == "Copy" && isOwn(2):
		from := numbers(c.args[0])
		c.copyBytes(from, c.number(1)*from.width, numbers(c.args[2]), int(c.args[2].n), c.number(3)*from.width)
	case c.Name == "Copy" && isOwn(0):
		to := numbers(c.arg(1))
		c.copyBytes(numbers(c.args[0]), int(c.args[0].n), to, c.number(2)*to.width, c.number(3)*to.width)
	case c.Name == "ReadByte" && isOwn(0):
		return c.read(numbers(c.args[0]), int(c.args[0].n)+c.numberOr(1, 0), dotnet.Uint8), true
	case c.Name == "WriteByte" && isOwn(0) && len(c.args) == 3:
		c.write(numbers(c.args[0]), int(c.args[0].n)+c.number(1), dotnet.Uint8, c.args[2])
	case c.Name == "PtrToStringAnsi" && isOwn(0):
		return c.textAt(c.args[0], dotnet.Uint8, 0, c.numberOr(1, -1)), true
	case c.Name == "PtrToStringUni" && isOwn(0):
		return c.textAt(c.args[0], dotnet.Char, 0, c.numberOr(1, -1)), true
	default:
		return value{}, false
	}
	return value{}, true
}

// ofException keeps an exception's type and message.
func (c *libraryCall) ofException() (value, bool) {
	if !strings.HasSuffix(c.owner, "Exception") {
		return value{}, false
	}
	if c.Name == ".ctor" {
		exception := c.newObject(c.Owner)
		if _, isText := c.argOrNull().ref.(*str); isText && !strings.HasPrefix(c.owner, "Argument") {
			exception.base = c.args[0]
			c.report(exception.base)
		}
		return refer(exception), true
	}
	message := c.this
	if inner, is := message.ref.(*object); is {
		message = inner.base
	}
	_, isText := message.ref.(*str)
	return message, isText && c.Name == "get_Message"
}
