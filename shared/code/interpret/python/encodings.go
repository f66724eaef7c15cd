package python

import (
	"bytes"
	"cmp"
	"compress/bzip2"
	"encoding/ascii85"
	"encoding/base32"
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"io"
	"math/big"
	"mime/quotedprintable"
	"net/netip"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/ulikunitz/xz"
	"github.com/ulikunitz/xz/lzma"
	"golang.org/x/net/html"

	"tribunal/shared/code/interpret"
	"tribunal/shared/code/interpret/pure"
)

// decoder makes a model of a function from text to bytes.
func decoder(decode func(string) ([]byte, bool)) model {
	return func(p *interpreter, c call) Value {
		data, ok := decode(p.NewText(raw(c.At(0))))
		if !ok {
			raise("ValueError")
		}
		return p.NewBytes(data)
	}
}

func encoder(encode func([]byte) string) model {
	return func(p *interpreter, c call) Value { return p.NewBytes([]byte(encode(c.Bytes(0)))) }
}

func inflater(format string) model {
	return func(p *interpreter, c call) Value { return p.decompress(format, c.Bytes(0)) }
}

func streaming(format string) model {
	return func(p *interpreter, _ call) Value {
		return object{"decompress": native(func(c call) Value { return inflater(format)(p, c) }), "flush": native(func(call) Value { return newBytes("") })}
	}
}

func encodings() models {
	return models{
		"base64.b64decode base64.standard_b64decode base64.urlsafe_b64decode base64.decodebytes base64.decodestring binascii.a2b_base64": func(p *interpreter, c call) Value {
			s := raw(c.At(0))
			if marks := c.text(1, "altchars", ""); len(marks) == 2 {
				s = strings.NewReplacer(marks[:1], "+", marks[1:], "/").Replace(s)
			}
			return decoder(pure.FromLooseBase64)(p, given(s))
		},
		"base64.b32decode":    decoder(fromBase32(base32.StdEncoding)),
		"base64.b32hexdecode": decoder(fromBase32(base32.HexEncoding)),
		"base64.a85decode":    decoder(fromASCII85),
		"base64.b85decode":    decoder(fromBase85("0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz!#$%&()*+-;<=>?@^_`{|}~")),
		"base64.z85decode":    decoder(fromBase85("0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ.-:+=^!/*?&<>()[]{}@%$#")),
		"base64.b16decode binascii.unhexlify binascii.a2b_hex bytes.fromhex bytearray.fromhex": decoder(pure.FromHex),
		"quopri.decodestring": decoder(func(s string) ([]byte, bool) {
			data, _ := io.ReadAll(quotedprintable.NewReader(strings.NewReader(s)))
			return data, true
		}),
		"base64.b64encode base64.standard_b64encode": encoder(base64.StdEncoding.EncodeToString),
		"base64.b32encode":                           encoder(base32.StdEncoding.EncodeToString),
		"base64.urlsafe_b64encode":                   encoder(base64.URLEncoding.EncodeToString),
		"binascii.hexlify binascii.b2a_hex":          encoder(hex.EncodeToString),
		"zlib.decompress gzip.decompress":            inflater("zlib"), "bz2.decompress": inflater("bz2"), "lzma.decompress": inflater("lzma"), "brotli.decompress": inflater("brotli"),
		"zlib.decompressobj": streaming("zlib"), "bz2.BZ2Decompressor": streaming("bz2"), "lzma.LZMADecompressor": streaming("lzma"),
		"gzip.GzipFile": func(p *interpreter, c call) Value {
			return p.buffer(p.decompress("zlib", []byte(raw(p.call(p.attribute(c.get(3, "fileobj"), "read"), call{})))))
		},
		"io.BytesIO":    func(p *interpreter, c call) Value { return p.buffer(newBytes(raw(c.At(0)))) },
		"io.StringIO":   func(p *interpreter, c call) Value { return p.buffer(raw(c.At(0))) },
		"codecs.decode": func(p *interpreter, c call) Value { return p.recode(c.At(0), c.text(1, "encoding", "utf-8"), false) },
		"codecs.encode": func(p *interpreter, c call) Value { return p.recode(c.At(0), c.text(1, "encoding", "utf-8"), true) },
		"urllib.parse.unquote urllib.parse.unquote_plus urllib.unquote": func(_ *interpreter, c call) Value { return unquoted(raw(c.At(0))) },
		"urllib.parse.unquote_to_bytes":                                 func(_ *interpreter, c call) Value { return newBytes(unquoted(raw(c.At(0)))) },
		"html.unescape":                                                 func(_ *interpreter, c call) Value { return html.UnescapeString(c.Text(0)) },
		"json.loads": func(p *interpreter, c call) Value {
			if !json.Valid([]byte(raw(c.At(0)))) {
				raise("ValueError")
			}
			names := newModule()
			for name, value := range map[string]Value{"true": true, "false": false, "null": nil} {
				names.cells[name] = &interpret.Cell{Value: value}
			}
			return p.evaluateText("("+strings.ReplaceAll(raw(c.At(0)), `\/`, "/")+")", names)
		},
		"ipaddress.IPv4Address ipaddress.IPv6Address ipaddress.ip_address": func(p *interpreter, c call) Value {
			address, _ := netip.ParseAddr(c.Text(0))
			return object{"packed": p.NewBytes(address.AsSlice())}
		},
		"socket.inet_aton": decoder(func(s string) ([]byte, bool) {
			address, err := netip.ParseAddr(s)
			return address.AsSlice(), err == nil
		}),
		"uuid.UUID": func(p *interpreter, c call) Value {
			data, _ := pure.FromHex(strings.ReplaceAll(c.Text(0), "-", ""))
			return object{"bytes": p.NewBytes(data)}
		},
		"struct.pack": (*interpreter).pack, "struct.unpack struct.unpack_from": (*interpreter).unpackStruct,
	}
}

func unquoted(s string) string {
	if plain, err := url.PathUnescape(s); err == nil {
		return plain
	}
	return pure.Unescape(s)
}

func fromBase32(encoding *base32.Encoding) func(string) ([]byte, bool) {
	return func(s string) ([]byte, bool) {
		data, err := encoding.DecodeString(strings.ToUpper(s))
		return data, err == nil
	}
}

func fromASCII85(s string) ([]byte, bool) {
	data, err := io.ReadAll(ascii85.NewDecoder(strings.NewReader(strings.TrimSuffix(strings.TrimPrefix(s, "<~"), "~>"))))
	return data, err == nil
}

func fromBase85(alphabet string) func(string) ([]byte, bool) {
	return func(s string) ([]byte, bool) {
		return fromASCII85(strings.Map(func(r rune) rune { return '!' + rune(strings.IndexRune(alphabet, r)) }, s))
	}
}

// decompress takes zlib for any wrapping of deflate, which the bytes tell.
func (p *interpreter) decompress(format string, data []byte) Value {
	p.pay(2000)
	var out []byte
	var reader io.Reader
	var err error
	switch {
	case format == "bz2":
		reader = bzip2.NewReader(bytes.NewReader(data))
	case format == "lzma" && bytes.HasPrefix(data, []byte{0xfd}):
		reader, err = xz.NewReader(bytes.NewReader(data))
	case format == "lzma":
		reader, err = lzma.ReaderConfig{DictCap: 64 << 20}.NewReader(bytes.NewReader(data))
	case format == "zlib" && bytes.HasPrefix(data, []byte{0x1f}):
		format = "gzip"
	case format == "zlib" && (len(data) < 2 || data[0]&0x0f != 8 || (int(data[0])<<8|int(data[1]))%31 != 0):
		format = "deflate"
	}
	if format != "bz2" && format != "lzma" {
		out, _ = pure.Decompress(format, data, p.Room()+1)
	} else if err == nil {
		p.pay(20_000)
		out, _ = io.ReadAll(io.LimitReader(reader, int64(p.Room()+1)))
	}
	if len(out) == 0 {
		raise("ValueError")
	}
	return p.NewBytes(out)
}

// recode is encode and decode, with the codecs from bytes to bytes too.
func (p *interpreter) recode(v Value, encoding string, encodes bool) Value {
	s := p.NewText(raw(v))
	name := strings.TrimSuffix(strings.NewReplacer("-", "", "_", "", " ", "").Replace(strings.ToLower(encoding)), "codec")
	decoders := map[string]string{
		"hex": "bytes.fromhex", "base64": "base64.b64decode", "zlib": "zlib.decompress", "zip": "zlib.decompress", "bz2": "bz2.decompress", "quopri": "quopri.decodestring",
	}
	switch {
	case name == "rot13":
		return strings.Map(rot13, s)
	case strings.HasSuffix(name, "escape") && !encodes:
		return unescape(s, false)
	case decoders[name] != "" && !encodes:
		return p.callBuiltin(decoders[name], given(newBytes(s)))
	case name == "utf16" && encodes:
		s = "\ufeff" + s
	}
	charset, ok := pure.CharsetNamed(cmp.Or(map[string]string{"u8": "utf8", "u16": "utf16", "l1": "latin1", "latin": "latin1"}[name], name))
	switch {
	case !ok:
		p.NotEvaluated("the encoding " + encoding)
		return interpret.Unknown{}
	case encodes:
		return p.NewBytes(charset.Encode(s))
	}
	return strings.TrimPrefix(charset.Decode([]byte(s)), "\ufeff")
}

func rot13(r rune) rune {
	if letter := r | 0x20; letter >= 'a' && letter <= 'z' {
		return r + (letter-'a'+13)%26 - (letter - 'a')
	}
	return r
}

// buffer is a file in memory.
func (p *interpreter) buffer(content Value) Value {
	var at int64
	return object{
		"getvalue": native(func(call) Value { return content }),
		"write": native(func(c call) Value {
			content = p.add(content, c.At(0))
			return nil
		}),
		"seek": native(func(c call) Value {
			at = int64(c.Int(0, 0))
			return at
		}),
		"read": native(func(c call) Value {
			start := at
			at += int64(c.Int(0, 1<<40))
			return p.item(content, bounds{start: start, stop: at})
		}),
	}
}

// structField is one value of a struct's format. A count is a string's length.
type structField struct {
	letter byte
	size   int
}

func (p *interpreter) structFields(format string) (fields []structField, isLittle bool) {
	isLittle = !strings.ContainsAny(format, ">!")
	for rest := strings.ReplaceAll(strings.TrimLeft(format, "<>!=@"), " ", ""); rest != ""; {
		letters := strings.TrimLeft(rest, "0123456789")
		count, err := strconv.Atoi(rest[:len(rest)-len(letters)])
		if err != nil {
			count = 1
		}
		at := strings.IndexByte("scbBhHiIlLqQ", (letters + " ")[0])
		if at < 0 {
			raise("ValueError")
		}
		p.AllocEach(count, interpret.ItemSize)
		if letters[0] == 's' {
			fields = append(fields, structField{'s', count})
		} else {
			fields = append(fields, slices.Repeat([]structField{{letters[0], int("111122444488"[at] - '0')}}, count)...)
		}
		rest = letters[1:]
	}
	return fields, isLittle
}

func (p *interpreter) pack(c call) Value {
	fields, isLittle := p.structFields(raw(c.At(0)))
	var out []byte
	for i, f := range fields {
		data := make([]byte, f.size)
		if n, ok := asBig(c.At(i + 1)); ok {
			new(big.Int).Mod(n, new(big.Int).Lsh(big.NewInt(1), uint(8*f.size))).FillBytes(data)
			if isLittle {
				slices.Reverse(data)
			}
		}
		copy(data, c.Bytes(i+1))
		out = append(out, data...)
	}
	return p.NewBytes(out)
}

func (p *interpreter) unpackStruct(c call) Value {
	fields, isLittle := p.structFields(raw(c.At(0)))
	data := c.Bytes(1)
	data = data[min(max(c.number(2, "offset", 0), 0), len(data)):]
	var values tuple
	for _, f := range fields {
		if f.size > len(data) {
			raise("ValueError")
		}
		part := slices.Clone(data[:f.size])
		data = data[f.size:]
		if f.letter == 's' || f.letter == 'c' {
			values = append(values, &interpret.Bytes{Data: part})
			continue
		}
		if isLittle {
			slices.Reverse(part)
		}
		n := new(big.Int).SetBytes(part)
		if f.letter >= 'a' && part[0] >= 0x80 {
			n.Sub(n, new(big.Int).Lsh(big.NewInt(1), uint(8*f.size)))
		}
		values = append(values, shrunk(n))
	}
	return values
}
