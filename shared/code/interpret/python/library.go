package python

import (
	"maps"
	"math"
	"slices"
	"strings"
	"sync"

	"tribunal/shared/code/interpret"
)

// model is a function of the library.
type model func(*interpreter, call) Value

// models are functions by their dotted paths. A key may hold several, between blanks.
type models map[string]model

var (
	libraryOnce sync.Once
	allModels   models
)

func library() models {
	libraryOnce.Do(func() {
		allModels = models{}
		for _, group := range []models{reflection(), iteration(), whenKnown(conversions()), whenKnown(encodings()), whenKnown(ciphers()), whenKnown(patterns()), randomness()} {
			for paths, run := range group {
				for path := range strings.FieldsSeq(paths) {
					allModels[path] = run
				}
			}
		}
	})
	return allModels
}

// whenKnown has each function give an unknown value when it is given one.
func whenKnown(group models) models {
	for path, run := range maps.Clone(group) {
		group[path] = func(p *interpreter, c call) Value {
			for _, argument := range c.all() {
				if data, isBytes := argument.(*interpret.Bytes); isBytes && data.Taint != nil || interpret.IsUnknown(argument) {
					return interpret.Derived(c.all()...)
				}
			}
			return run(p, c)
		}
	}
	return group
}

var constants = sync.OnceValue(func() map[string]Value {
	const lower, upper, digits, marks = "abcdefghijklmnopqrstuvwxyz", "ABCDEFGHIJKLMNOPQRSTUVWXYZ", "0123456789", "!\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~"
	return map[string]Value{
		"string.ascii_lowercase": lower, "string.ascii_uppercase": upper, "string.ascii_letters": lower + upper, "string.digits": digits,
		"string.punctuation": marks, "string.hexdigits": digits + "abcdefABCDEF", "string.whitespace": blanks, "string.printable": digits + lower + upper + marks + blanks,
		"zlib.MAX_WBITS": int64(15), "math.pi": math.Pi, "math.e": math.E, "os.sep": "/", "os.path.sep": "/", "sys.byteorder": "little",
		"sys.executable": interpret.Unknown{Text: "python"}, "subprocess.CREATE_NO_WINDOW": int64(noWindow),
		"lzma.FORMAT_XZ": int64(1), "lzma.FORMAT_ALONE": int64(2), "re.I": int64(2), "re.IGNORECASE": int64(2), "re.M": int64(8), "re.MULTILINE": int64(8), "re.S": int64(16), "re.DOTALL": int64(16),
		"Cipher.AES.block_size": int64(16), "Cipher.AES.MODE_ECB": "ecb", "Cipher.AES.MODE_CBC": "cbc", "Cipher.AES.MODE_CFB": "cfb", "Cipher.AES.MODE_OFB": "ofb",
		"Cipher.AES.MODE_CTR": "ctr", "Cipher.AES.MODE_GCM": "gcm",
	}
})

func (p *interpreter) callBuiltin(path string, c call) Value {
	p.pay(2)
	if run := library()[path]; run != nil {
		return run(p, c)
	}
	return interpret.Derived(c.all()...)
}

// marking returns a decorator that says how a function is reached.
func marking(mark func(*function)) model {
	return func(_ *interpreter, c call) Value {
		if f, ok := c.At(0).(*function); ok {
			mark(f)
		}
		return c.At(0)
	}
}

// reflection holds the functions that reach code and names.
func reflection() models {
	return models{
		"exec":                  func(p *interpreter, c call) Value { return p.runText("exec", c) },
		"eval ast.literal_eval": func(p *interpreter, c call) Value { return p.runText("eval", c) },
		"compile ast.parse memoryview asyncio.run textwrap.dedent copy.copy": func(_ *interpreter, c call) Value { return c.get(0, "source") },
		"marshal.loads":      (*interpreter).unmarshal,
		"types.FunctionType": (*interpreter).functionOfCode,
		"__import__": func(p *interpreter, c call) Value {
			if len(c.all()) > 1 {
				return p.named(c.Text(0))
			}
			first, _, _ := strings.Cut(c.Text(0), ".")
			return p.named(first)
		},
		"importlib.import_module": func(p *interpreter, c call) Value { return p.named(c.Text(0)) },
		"getattr": func(p *interpreter, c call) Value {
			if name, ok := c.At(1).(string); ok {
				return p.attribute(c.At(0), name)
			}
			return interpret.Derived(c.Args...)
		},
		"setattr": func(p *interpreter, c call) Value {
			p.setAttribute(c.At(0), c.Text(1), c.At(2))
			return nil
		},
		"globals": func(p *interpreter, _ call) Value { return members{p.scope.module} },
		"locals vars": func(p *interpreter, c call) Value {
			if len(c.Args) > 0 {
				return members{c.At(0)}
			}
			return members{p.scope}
		},
		"type": func(p *interpreter, c call) Value {
			if len(c.Args) < 3 {
				return typeOf(c.At(0))
			}
			made := &class{name: c.Text(0), bases: p.items(c.At(1)), members: map[string]Value{}}
			for _, k := range p.keywordsOf(c.At(2)) {
				made.members[k.name] = k.value
			}
			return made
		},
		"isinstance": (*interpreter).isInstance,
		"super": func(p *interpreter, _ call) Value {
			if f := p.scope.function; f != nil && f.owner != nil {
				return inherited{p.scope.self, f.owner}
			}
			return interpret.Unknown{}
		},
		"staticmethod":                       marking(func(f *function) { f.isStatic = true }),
		"classmethod":                        marking(func(f *function) { f.isOfClass = true }),
		"property functools.cached_property": marking(func(f *function) { f.isProperty = true }),
		"functools.partial": func(p *interpreter, first call) Value {
			return native(func(c call) Value {
				return p.call(first.At(0), call{slices.Concat(first.Args[min(1, len(first.Args)):], c.Args), slices.Concat(c.keywords, first.keywords)})
			})
		},
		"print": func(p *interpreter, c call) Value {
			var parts []Value
			for _, argument := range c.Args {
				parts = append(parts, p.str(p.saw(argument)))
			}
			p.print(raw(p.Join(parts, c.text(-1, "sep", " "))) + c.text(-1, "end", "\n"))
			return nil
		},
		"sys.stdout.write sys.stderr.write sys.stdout.buffer.write": func(p *interpreter, c call) Value {
			p.print(raw(c.At(0)))
			return nil
		},
		"sys.stdout.flush":            func(*interpreter, call) Value { return nil },
		"exit quit sys.exit os._exit": func(*interpreter, call) Value { return raise("SystemExit") },
		"str":                         (*interpreter).toText,
		"repr ascii json.dumps":       func(p *interpreter, c call) Value { return interpret.Like(p.repr(c.At(0)), p.flat(c.At(0))...) },
		"len":                         func(p *interpreter, c call) Value { return p.length(c.At(0)) },
		"format":                      func(p *interpreter, c call) Value { return p.formatField(c.At(0), "", c.Text(1)) },
		"bool":                        func(p *interpreter, c call) Value { return p.unary("not", p.unary("not", c.At(0))) },
	}
}

// print keeps each line that is written, which may come a letter at a time.
func (p *interpreter) print(s string) {
	p.printed.WriteString(p.NewText(s))
	if strings.HasSuffix(s, "\n") {
		p.keep(strings.TrimSpace(p.printed.String()))
		p.printed.Reset()
	}
}

func (p *interpreter) toText(c call) Value {
	if encoding := c.text(1, "encoding", ""); encoding != "" && isText(c.At(0)) {
		return p.recode(c.At(0), encoding, false)
	} else if len(c.Args) == 0 {
		return ""
	}
	return p.str(c.At(0))
}

func (p *interpreter) isInstance(c call) Value {
	own, isBuiltIn := typeOf(c.At(0)).(builtin)
	if !isBuiltIn {
		return interpret.Derived(c.At(0))
	}
	options, isMany := c.At(1).(tuple)
	if !isMany {
		options = tuple{c.At(1)}
	}
	return slices.ContainsFunc(options, func(option Value) bool {
		name, _ := option.(builtin)
		return name == own || name == "bytearray" && own == "bytes"
	})
}
