package dotnet

import (
	"strconv"
	"strings"
	"sync"
)

// Op is what an instruction does. The short and typed forms of an instruction share one.
type Op uint8

// The operations, named as in ECMA-335. Prefixes that change no value are Nop.
const (
	Nop Op = iota
	Ldarg
	Ldarga
	Starg
	Ldloc
	Ldloca
	Stloc
	Ldnull
	Ldc
	Dup
	Pop
	Jmp
	Call
	Calli
	Callvirt
	Newobj
	Ret
	Br
	Brfalse
	Brtrue
	Beq
	Bge
	Bgt
	Ble
	Blt
	Bne
	Switch
	Leave
	Ldind
	Stind
	Add
	Sub
	Mul
	Div
	Rem
	And
	Or
	Xor
	Shl
	Shr
	Neg
	Not
	Conv
	Ceq
	Cgt
	Clt
	Cpobj
	Ldobj
	Stobj
	Ldstr
	Castclass
	Isinst
	Unbox
	Box
	Throw
	Rethrow
	Ldfld
	Ldflda
	Stfld
	Ldsfld
	Ldsflda
	Stsfld
	Newarr
	Ldlen
	Ldelema
	Ldelem
	Stelem
	Ldtoken
	Endfinally
	Endfilter
	Ldftn
	Ldvirtftn
	Localloc
	Initobj
	Constrained
	Cpblk
	Initblk
	Sizeof
	Ckfinite
	Refanyval
	Mkrefany
	Refanytype
	Arglist
)

const opNames = `nop ldarg ldarga starg ldloc ldloca stloc ldnull ldc dup pop jmp call calli callvirt newobj ret br brfalse brtrue
beq bge bgt ble blt bne switch leave ldind stind add sub mul div rem and or xor shl shr neg not conv ceq cgt clt cpobj ldobj stobj ldstr
castclass isinst unbox box throw rethrow ldfld ldflda stfld ldsfld ldsflda stsfld newarr ldlen ldelema ldelem stelem ldtoken endfinally
endfilter ldftn ldvirtftn localloc initobj constrained cpblk initblk sizeof ckfinite refanyval mkrefany refanytype arglist`

// Operand is the form of what follows an opcode.
type Operand byte

// The forms of operand, each as the letter that marks it in the table of opcodes.
const (
	noOperand        Operand = 0
	byteOperand      Operand = 'b'
	wordOperand      Operand = 'w'
	int8Operand      Operand = 'c'
	int32Operand     Operand = 'i'
	int64Operand     Operand = 'l'
	float32Operand   Operand = 'f'
	float64Operand   Operand = 'd'
	nearOperand      Operand = 'j'
	farOperand       Operand = 'J'
	switchOperand    Operand = 'S'
	stringOperand    Operand = 's'
	signatureOperand Operand = 'g'
	tokenOperand     Operand = 't'
)

// opcodeTable lists the opcodes in order. "@" moves on to a code in hex, where those after 0xfe count from 0x100.
// Each has its name, its operand's letter, and the numbers of values that it pops and pushes unless a signature decides.
const opcodeTable = `nop::00 break::00 ldarg.0::01 ldarg.1::01 ldarg.2::01 ldarg.3::01 ldloc.0::01 ldloc.1::01 ldloc.2::01 ldloc.3::01
stloc.0::10 stloc.1::10 stloc.2::10 stloc.3::10 ldarg.s:b:01 ldarga.s:b:01 starg.s:b:10 ldloc.s:b:01 ldloca.s:b:01 stloc.s:b:10 ldnull::01
ldc.i4.m1::01 ldc.i4.0::01 ldc.i4.1::01 ldc.i4.2::01 ldc.i4.3::01 ldc.i4.4::01 ldc.i4.5::01 ldc.i4.6::01 ldc.i4.7::01 ldc.i4.8::01
ldc.i4.s:c:01 ldc.i4:i:01 ldc.i8:l:01 ldc.r4:f:01 ldc.r8:d:01
@25 dup::12 pop::10 jmp:t:00 call:t:00 calli:g:00 ret::00 br.s:j:00 brfalse.s:j:10 brtrue.s:j:10
beq.s:j:20 bge.s:j:20 bgt.s:j:20 ble.s:j:20 blt.s:j:20 bne.un.s:j:20 bge.un.s:j:20 bgt.un.s:j:20 ble.un.s:j:20 blt.un.s:j:20
br:J:00 brfalse:J:10 brtrue:J:10 beq:J:20 bge:J:20 bgt:J:20 ble:J:20 blt:J:20 bne.un:J:20 bge.un:J:20 bgt.un:J:20 ble.un:J:20 blt.un:J:20 switch:S:10
ldind.i1::11 ldind.u1::11 ldind.i2::11 ldind.u2::11 ldind.i4::11 ldind.u4::11 ldind.i8::11 ldind.i::11 ldind.r4::11 ldind.r8::11 ldind.ref::11
stind.ref::20 stind.i1::20 stind.i2::20 stind.i4::20 stind.i8::20 stind.r4::20 stind.r8::20
add::21 sub::21 mul::21 div::21 div.un::21 rem::21 rem.un::21 and::21 or::21 xor::21 shl::21 shr::21 shr.un::21 neg::11 not::11
conv.i1::11 conv.i2::11 conv.i4::11 conv.i8::11 conv.r4::11 conv.r8::11 conv.u4::11 conv.u8::11
callvirt:t:00 cpobj:t:20 ldobj:t:11 ldstr:s:01 newobj:t:00 castclass:t:11 isinst:t:11 conv.r.un::11
@79 unbox:t:11 throw::10 ldfld:t:11 ldflda:t:11 stfld:t:20 ldsfld:t:01 ldsflda:t:01 stsfld:t:10 stobj:t:20
conv.ovf.i1.un::11 conv.ovf.i2.un::11 conv.ovf.i4.un::11 conv.ovf.i8.un::11 conv.ovf.u1.un::11 conv.ovf.u2.un::11 conv.ovf.u4.un::11
conv.ovf.u8.un::11 conv.ovf.i.un::11 conv.ovf.u.un::11 box:t:11 newarr:t:11 ldlen::11 ldelema:t:21
ldelem.i1::21 ldelem.u1::21 ldelem.i2::21 ldelem.u2::21 ldelem.i4::21 ldelem.u4::21 ldelem.i8::21 ldelem.i::21 ldelem.r4::21 ldelem.r8::21 ldelem.ref::21
stelem.i::30 stelem.i1::30 stelem.i2::30 stelem.i4::30 stelem.i8::30 stelem.r4::30 stelem.r8::30 stelem.ref::30 ldelem:t:21 stelem:t:30 unbox.any:t:11
@b3 conv.ovf.i1::11 conv.ovf.u1::11 conv.ovf.i2::11 conv.ovf.u2::11 conv.ovf.i4::11 conv.ovf.u4::11 conv.ovf.i8::11 conv.ovf.u8::11
@c2 refanyval:t:11 ckfinite::11 @c6 mkrefany:t:11
@d0 ldtoken:t:01 conv.u2::11 conv.u1::11 conv.i::11 conv.ovf.i::11 conv.ovf.u::11 add.ovf::21 add.ovf.un::21 mul.ovf::21 mul.ovf.un::21
sub.ovf::21 sub.ovf.un::21 endfinally::00 leave:J:00 leave.s:j:00 stind.i::20 conv.u::11
@100 arglist::01 ceq::21 cgt::21 cgt.un::21 clt::21 clt.un::21 ldftn:t:01 ldvirtftn:t:11
@109 ldarg:w:01 ldarga:w:01 starg:w:10 ldloc:w:01 ldloca:w:01 stloc:w:10 localloc::11
@111 endfilter::10 unaligned.:b:00 volatile.::00 tail.::00 initobj:t:10 constrained.:t:00 cpblk::30 initblk::30 no.:b:00 rethrow::00
@11c sizeof:t:01 refanytype::11 readonly.::00`

// Opcode is one form of an instruction.
type Opcode struct {
	Name    string
	Op      Op
	operand Operand
	// Kind is the type that its name gives, or Invalid.
	Kind Element
	// Unsigned and Checked are the ".un" and ".ovf" of its name.
	Unsigned, Checked bool
	pops, pushes      int
	// implied is the operand that its name gives.
	implied int64
}

var opcodes = sync.OnceValue(func() *[0x200]*Opcode {
	ops := map[string]Op{}
	for i, name := range strings.Fields(opNames) {
		ops[name] = Op(i)
	}
	table, code := new([0x200]*Opcode), uint64(0)
	for entry := range strings.FieldsSeq(opcodeTable) {
		if digits, moves := strings.CutPrefix(entry, "@"); moves {
			code, _ = strconv.ParseUint(digits, 16, 16)
			continue
		}
		table[code] = parseOpcode(entry, ops)
		code++
	}
	return table
})

func parseOpcode(entry string, ops map[string]Op) *Opcode {
	kinds := map[string]Element{"i1": Int8, "u1": Uint8, "i2": Int16, "u2": Uint16, "i4": Int32, "u4": Uint32, "i8": Int64, "u8": Uint64,
		"i": NativeInt, "u": NativeUint, "r4": Float32, "r8": Float64, "r": Float64, "ref": Object, "any": Object}
	fields := strings.Split(entry, ":")
	parts := strings.Split(fields[0], ".")
	o := &Opcode{Name: fields[0], Op: ops[parts[0]], pops: int(fields[2][0] - '0'), pushes: int(fields[2][1] - '0')}
	if fields[1] != "" {
		o.operand = Operand(fields[1][0])
	}
	for _, part := range parts[1:] {
		switch number, err := strconv.Atoi(strings.Replace(part, "m", "-", 1)); {
		case err == nil:
			o.implied = int64(number)
		case part == "un":
			o.Unsigned = true
		case part == "ovf":
			o.Checked = true
		case part != "s":
			o.Kind = kinds[part]
		}
	}
	return o
}
