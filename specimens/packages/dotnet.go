package packages

import "strings"

// DotNet describes an assembly's metadata. It has references and strings, and no methods.
type DotNet struct {
	Name string
	// MemberRefs are written "System.Net.WebClient::DownloadData", and PInvokes "kernel32.dll!Beep".
	MemberRefs, PInvokes []string
	UserStrings          []string
	// Signatures has those of the MemberRefs that are called.
	Signatures map[string]string
	// Methods are the static methods of the type Program. The first is the entry point.
	Methods []Method
}

// Method is a static method. Its signature and its locals' are blobs without their lengths.
type Method struct{ Name, Signature, Locals, IL string }

// entry returns the entry point's token.
func (d DotNet) entry() int {
	if d.Methods == nil {
		return 0
	}
	return 0x06000001
}

// methods adds the bodies to the image, and returns the rows of MethodDef and StandAloneSig.
func (d DotNet) methods(image *area, name, blob func(string) u16) (methods, locals []byte) {
	const fatHeader, static = 0x3013, 0x16
	for i, m := range d.Methods {
		body := image.add(little(u16(fatHeader), u16(8), len(m.IL), 0x11000001+i, m.IL))
		methods = little(methods, body, u16(0), u16(static), name(m.Name), blob(m.Signature), u16(1))
		locals = little(locals, blob(m.Locals))
	}
	return methods, locals
}

func (d DotNet) metadata(image *area) []byte {
	names := &area{data: []byte{0}}
	name := func(text string) u16 { return u16(names.add(little(text, "\x00"))) }
	blobs := &area{data: []byte{0}}
	blob := func(content string) u16 {
		if content == "" {
			return 0
		}
		return u16(blobs.add(little(uint8(len(content)), content)))
	}
	var types, members, modules, invokes []byte
	for i, reference := range d.MemberRefs {
		class, member, _ := strings.Cut(reference, "::")
		dot := strings.LastIndexByte(class, '.')
		types = little(types, u16(0), name(class[dot+1:]), name(class[:dot]))
		members = little(members, u16((i+1)<<3|1), name(member), blob(d.Signatures[reference]))
	}
	for i, invoke := range d.PInvokes {
		library, function, _ := strings.Cut(invoke, "!")
		modules, invokes = little(modules, name(library)), little(invokes, 0, name(function), u16(i+1))
	}
	present, counts := u64(1<<0x00|1<<0x01|1<<0x0a|1<<0x1a|1<<0x1c|1<<0x20), little(len(d.MemberRefs))
	if d.Methods != nil {
		methods, locals := d.methods(image, name, blob)
		present, counts = present|1<<0x02|1<<0x06|1<<0x11, little(1, len(d.Methods), counts, len(d.Methods))
		members = little(0, name("Program"), u16(0), u16(0), u16(1), u16(1), methods, members, locals)
	}
	tables := little(0, u16(2), "\x00\x01", present, u64(0), 1, len(d.MemberRefs), counts, len(d.PInvokes), len(d.PInvokes), 1,
		u16(0), name(d.Name), u16(1), 0, types, members, modules, invokes, 0, [4]u16{1}, 0, u16(0), name(d.Name), u16(0))
	literals := []byte{0}
	for _, text := range d.UserStrings {
		literals = big(literals, u16(len(wide(text))+1)|0x8000, wide(text), "\x00")
	}

	rootSize := 32 + 12 + 20 + 12 + 16
	all := []Entry{{"#~", tables}, {"#Strings", names.data}, {"#US", literals}, {"#GUID", Noise(9, 16)}}
	if d.Methods != nil {
		rootSize, all = rootSize+16, append(all, Entry{"#Blob", blobs.data})
	}
	root, streams := little("BSJB", u16(1), u16(1), 0, 12, fixed("v4.0.30319", 12), u16(0), u16(len(all))), &area{base: rootSize}
	for _, stream := range all {
		root = little(root, streams.add(stream.Data), len(stream.Data), padded(little(stream.Name, "\x00"), 4))
	}
	return little(root, streams.data)
}
