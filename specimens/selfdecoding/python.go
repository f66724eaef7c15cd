package selfdecoding

import (
	"encoding/ascii85"
	"encoding/base32"
	"fmt"
	"math/big"
)

// Python lists styles for Python 3.
func Python() []Style {
	style := func(name string, make func(*writer, string) string) Style { return Style{name, "python", make} }
	printing := func(planted string) string { return `print("` + planted + `")` }
	return []Style{
		style("a comprehension with a rolling key", func(w *writer, planted string) string {
			key := w.key()
			return fmt.Sprintf("«A» = [%s]\nprint(''.join(chr(c ^ (%d + i) %% 256) for i, c in enumerate(«A»)))\n",
				numbers(planted, func(i, c int) int { return c ^ (key+i)%256 }), key)
		}),
		style("RC4 as a generator in a class", func(w *writer, planted string) string {
			key := w.word(9)
			return fmt.Sprintf(`class «A»:
    def __init__(self, key: bytes) -> None:
        self.s, j = list(range(256)), 0
        for i in range(256):
            j = (j + self.s[i] + key[i %% len(key)]) & 255
            self.s[i], self.s[j] = self.s[j], self.s[i]

    def stream(self):
        i = j = 0
        while True:
            i = (i + 1) %% 256
            j = (j + self.s[i]) %% 256
            self.s[i], self.s[j] = self.s[j], self.s[i]
            yield self.s[(self.s[i] + self.s[j]) %% 256]


if __name__ == "__main__":
    print(bytes(a ^ b for a, b in zip(bytes.fromhex("%x"), «A»(b"%s").stream())).decode())
`, streamed(planted, key), key)
		}),
		style("letters picked from a pool", func(w *writer, planted string) string {
			pool, places := w.scattered(planted)
			return fmt.Sprintf("«A» = %q\n(lambda «B»: print(f\"{''.join(map(«A».__getitem__, «B»))}\"))((%s))\n", pool, places)
		}),
		style("layers of reversed zlib", func(w *writer, planted string) string {
			code := printing(planted)
			for range 2 + w.IntN(30) {
				code = fmt.Sprintf("exec((_)(b'%s'))", reversed(b64(deflated(code))))
			}
			return "_ = lambda __: __import__('zlib').decompress(__import__('base64').b64decode(__[::-1]));" + code + "\n"
		}),
		style("Ascii85 under a mask", func(w *writer, planted string) string {
			key := w.word(6)
			data := []byte(masked(deflated(printing(planted)), key))
			encoded := make([]byte, ascii85.MaxEncodedLen(len(data)))
			return fmt.Sprintf(`import base64, zlib
from itertools import cycle as «A»
«B» = bytearray(base64.a85decode(%q))
for i, k in zip(range(len(«B»)), «A»(b"%s")):
    «B»[i] ^= k | 0x80
exec(compile(zlib.decompress(«B»), "<string>", "exec"))
`, encoded[:ascii85.Encode(encoded, data)], key)
		}),
		style("one large number", func(w *writer, planted string) string {
			key := int64(w.key())
			number := new(big.Int).SetBytes([]byte(planted))
			return fmt.Sprintf(`«A» = %s // %d
«B» = []
while «A»:
    «A», «C» = divmod(«A», 256)
    «B».insert(0, "%%c" %% «C»)
print("{}{}".format(*["".join(«B»), ""]))
`, number.Mul(number, big.NewInt(key)), key)
		}),
		style("a table behind a check of the host", func(w *writer, planted string) string {
			const letters = "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567"
			alphabet, _ := w.scattered(letters)
			return fmt.Sprintf(`import importlib, os, sys
def «A»(text, table=str.maketrans("%s", "%s")):
    return getattr(importlib.import_module("46esab"[::-1]), "b32" + "decode")(text.translate(table))
def main():
    if sys.platform == "%s" or os.environ.get("%s"):
        sys.exit(0)
    try:
        print(«A»("%s").decode("utf-8"))
    except Exception:
        pass
main()
`, alphabet, letters, w.word(5), w.word(12), base32.NewEncoding(alphabet).EncodeToString([]byte(planted)))
		}),
		style("a seeded generator of random numbers", func(w *writer, planted string) string {
			seed := 1 + w.IntN(1<<20)
			state := seed
			return fmt.Sprintf(`import functools, struct
def «A»(state):
    def step():
        nonlocal state
        state = (state * 6364136223846793005 + 1442695040888963407) %% 2**64
        return state >> 56
    return step
«B» = «A»(%d)
print(functools.reduce(lambda out, c: out + struct.pack("B", c ^ «B»()), [%s], b"").decode())
`, seed, numbers(planted, func(_, c int) int {
				state = state*6364136223846793005 + 1442695040888963407
				return c ^ int(uint64(state)>>56)
			}))
		}),
	}
}
