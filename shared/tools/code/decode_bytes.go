package code

import (
	"bytes"
	"context"
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"

	"tribunal/shared/code/deobfuscate"
	"tribunal/shared/code/image"
	"tribunal/shared/code/index"
	"tribunal/shared/detect"
	"tribunal/shared/text/printable"
	"tribunal/shared/tools"
)

const (
	maxDecodeBytes = 64 << 10
	defaultLength  = 256
	maxHexBytes    = 256
	// freeKeyBytes is the longest key that need not be in the file, and of which a file holds almost any by chance.
	freeKeyBytes = 4
)

type decodeArgs struct {
	Address reference `json:"address" jsonschema:"of the encoded bytes"`
	Length  int       `json:"length,omitempty" jsonschema:"left out, the result ends with its text"`
	Scheme  string    `json:"scheme" jsonschema:"xor, rolling_xor, chained_xor, add (subtracts the key), sub, rc4, base64 or hex; join layers with +"`
	Key     reference `json:"key,omitempty" jsonschema:"bytes in hex, or text:KEY, or at:ADDRESS:LENGTH"`
	Step    *int      `json:"step,omitempty" jsonschema:"what rolling_xor adds to the key after each byte; 1 if left out"`
}

type decodeOutput struct {
	tools.Facts
	Address string `json:"address"`
	Text    string `json:"text,omitempty"`
	Hex     string `json:"hex,omitempty"`
}

func decodeBytes() tools.Tool {
	return tools.New(tools.Spec{
		Name: "decode_bytes", Version: "3", FileTypes: programTypes,
		Description: "Decodes the bytes at an address with a scheme and key that you read from the code. Under a key that the program is not seen to hold, the result is no evidence.",
	}, runDecodeBytes)
}

func runDecodeBytes(_ context.Context, file *tools.File, args decodeArgs) (out decodeOutput, err error) {
	r, err := loadRecovered(file, loadProgram)
	if err != nil {
		return out, err
	}
	addr, data, err := r.encodedBytes(args)
	if err != nil {
		return out, err
	}
	cipher := deobfuscate.Cipher{Scheme: strings.ReplaceAll(strings.ToLower(strings.TrimSpace(args.Scheme)), "-", "_"), Step: 1}
	if args.Step != nil {
		cipher.Step = byte(*args.Step)
	}
	if cipher.Key, err = r.readKey(string(args.Key)); err != nil {
		return out, err
	}
	if strings.HasPrefix(cipher.Scheme, deobfuscate.Base64) || strings.HasPrefix(cipher.Scheme, deobfuscate.Hex) {
		data, _, _ = bytes.Cut(data, []byte{0})
	}
	decoded, err := cipher.Decode(data)
	if err != nil {
		return out, tools.BadArgs("%v", err)
	}
	if !strings.HasSuffix(cipher.Scheme, deobfuscate.RC4) && len(cipher.Key) > freeKeyBytes && !r.holdsKey(cipher.Key) {
		return out, tools.BadArgs("a key of more than %d bytes must be in the file; give its place as at:ADDRESS:LENGTH", freeKeyBytes)
	}
	plain := deobfuscate.TextAtStart(decoded)
	if len(plain) >= 4 {
		reading := newTextReading(file)
		reading.add(deobfuscate.String{Text: plain, Cipher: cipher, Addr: addr})
		out.Facts, out.Text = reading.facts(), printable.Clip(plain, 8<<10)
		// Any key gives some result, so that there is one says nothing of the program.
		out.Traits = slices.DeleteFunc(out.Traits, func(t detect.Trait) bool { return strings.HasSuffix(t.ID, "_strings") })
	}
	if out.Text == "" || args.Length > 2*len(plain)+2 {
		out.Hex = hex.EncodeToString(decoded[:min(len(decoded), maxHexBytes)])
	}
	out.Address = image.Hex(addr)
	if out.Summary = fmt.Sprintf("The bytes at %s do not decode to text that way.", out.Address); out.Text != "" {
		out.Summary = fmt.Sprintf("The bytes at %s decode to %d printable characters.", out.Address, len(plain))
	}
	if len(cipher.Key) > 0 && !r.usesKey(cipher, addr, string(args.Key)) {
		out.MarkSupplied("key", "run_decoder runs the program's own code")
	}
	return out, nil
}

// usesKey reports whether a key is the program's and not merely the agent's. It is if the code was seen to use it, if the
// code near the address refers to it or holds it as constants, or if it is too long to be in the file by chance.
func (r *recovered) usesKey(cipher deobfuscate.Cipher, addr uint64, written string) bool {
	key := cipher.Key
	if slices.ContainsFunc(r.strings, func(s deobfuscate.String) bool {
		return bytes.Equal(s.Key, key) && (s.Step == cipher.Step || s.Scheme != deobfuscate.RollingXor)
	}) {
		return true
	}
	if len(key) > freeKeyBytes && r.holds(key) {
		return true
	}
	near := r.withCallees(r.referringTo(addr))
	if strings.HasPrefix(written, "at:") && slices.ContainsFunc(near, func(f *index.Function) bool {
		return slices.ContainsFunc(f.Refs, func(ref uint64) bool { return ref != addr && bytes.HasPrefix(r.Bytes(ref), key) })
	}) {
		return true
	}
	constants := r.constantsIn(near)
	if strings.Contains(cipher.Scheme, deobfuscate.RollingXor) && cipher.Step != 1 && !constants[uint64(cipher.Step)] {
		return false
	}
	for piece := range slices.Chunk(key, freeKeyBytes) {
		var word [8]byte
		copy(word[:], piece)
		if !constants[binary.LittleEndian.Uint64(word[:])] {
			return false
		}
	}
	return true
}

func (r *recovered) holds(data []byte) bool {
	return slices.ContainsFunc(r.Segments, func(s image.Segment) bool { return bytes.Contains(s.Data, data) })
}

func (r *recovered) encodedBytes(args decodeArgs) (addr uint64, data []byte, err error) {
	addr, isAddress, err := args.Address.address(r.Program)
	switch {
	case err != nil:
		return 0, nil, err
	case !isAddress:
		return 0, nil, tools.BadArgs("address must be an address such as 0x4020, a virtual address, or offset:0x400")
	case args.Length < 0 || args.Length > maxDecodeBytes:
		return 0, nil, tools.BadArgs("length must be from 1 to %d", maxDecodeBytes)
	}
	if data = r.Slice(addr, args.Length); args.Length == 0 {
		data, _, _ = bytes.Cut(r.Slice(addr, defaultLength), []byte{0, 0, 0})
	}
	if len(data) == 0 {
		return 0, nil, tools.BadArgs("the file has no bytes at that address: they are zero until the program runs")
	}
	return addr, data, nil
}

func (r *recovered) readKey(written string) ([]byte, error) {
	if literal, ok := strings.CutPrefix(written, "text:"); ok {
		return []byte(literal), nil
	}
	if place, ok := strings.CutPrefix(written, "at:"); ok {
		var length int
		cut := max(strings.LastIndexByte(place, ':'), 0)
		addr, isAddress, err := reference(place[:cut]).address(r.Program)
		if _, scanErr := fmt.Sscanf(place[cut:], ":%v", &length); err == nil && (!isAddress || scanErr != nil) {
			err = tools.BadArgs("a key in the file is written at:ADDRESS:LENGTH, as in at:0x4020:16")
		}
		return r.Slice(addr, length), err
	}
	digits := strings.NewReplacer("0x", "", " ", "", ",", "").Replace(strings.ToLower(written))
	if len(digits) == 1 {
		digits = "0" + digits
	}
	key, err := hex.DecodeString(digits)
	if err != nil {
		return nil, tools.BadArgs("key must be bytes in hex (5a, or 1f2e3d), text:KEY, or at:ADDRESS:LENGTH")
	}
	return key, nil
}

// holdsKey reports whether the key is in the file, whole or in pieces of four bytes as immediates hold it, or is one
// that the code was seen to use.
func (r *recovered) holdsKey(key []byte) bool {
	const mostPieces = 8
	inPieces := len(key) <= mostPieces*freeKeyBytes
	for at := 0; at < len(key) && inPieces; at += freeKeyBytes {
		inPieces = r.holds(key[min(at, len(key)-freeKeyBytes):][:freeKeyBytes])
	}
	return inPieces || r.holds(key) || slices.ContainsFunc(r.strings, func(s deobfuscate.String) bool { return bytes.Equal(s.Key, key) })
}
