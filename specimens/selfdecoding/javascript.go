package selfdecoding

import (
	"fmt"
	"strings"
)

// JavaScript lists styles that Node can run, so that it can check them.
func JavaScript() []Style {
	style := func(name string, make func(*writer, string) string) Style { return Style{name, "javascript", make} }
	printing := func(planted string) string { return `console.log("` + planted + `")` }
	return []Style{
		style("codes with a rolling key", func(w *writer, planted string) string {
			key := w.key()
			return fmt.Sprintf(`var «A» = [%s], «B» = "";
for (var i = 0; i < «A».length; i++) «B» += String.fromCharCode(«A»[i] ^ (%d + i) %% 256);
console.log(«B»);`, numbers(planted, func(i, c int) int { return c ^ (key+i)%256 }), key)
		}),
		style("RC4 by hand", func(w *writer, planted string) string {
			key := w.word(9)
			return fmt.Sprintf(`function «A»(key, data) {
  var s = [], j = 0, out = "", t, i;
  for (i = 0; i < 256; i++) s[i] = i;
  for (i = 0; i < 256; i++) { j = (j + s[i] + key.charCodeAt(i %% key.length)) & 255; t = s[i]; s[i] = s[j]; s[j] = t; }
  i = j = 0;
  data.replace(/../g, function (pair) {
    i = (i + 1) & 255; j = (j + s[i]) & 255; t = s[i]; s[i] = s[j]; s[j] = t;
    out += String.fromCharCode(parseInt(pair, 16) ^ s[(s[i] + s[j]) & 255]);
  });
  return out;
}
console.log(«A»("%s", "%x"));`, key, streamed(planted, key))
		}),
		style("letters picked from a pool", func(w *writer, planted string) string {
			pool, places := w.scattered(planted)
			return fmt.Sprintf("const «A» = %q;\nconsole.log([%s].map((at) => «A»[at]).join(``));", pool, places)
		}),
		style("eval that uses local variables", func(w *writer, planted string) string {
			key, shift := w.key(), w.key()
			inner := fmt.Sprintf("console.log(String.fromCharCode.apply(null, [%s].map(function (c) { return c - local; })))", numbers(planted, func(_, c int) int { return c + shift }))
			return fmt.Sprintf(`(function (local) {
  var «A» = "%s".split(","), «B» = [];
  while («A».length) «B».push(String.fromCharCode(«A».shift() / %d));
  eval(«B».join(""));
})(%d);`, numbers(inner, func(_, c int) int { return c * key }), key, shift)
		}),
		style("Node's zlib under a mask", func(w *writer, planted string) string {
			key := w.word(7)
			return fmt.Sprintf(`const { inflateSync } = require("node:zlib");
const «A» = Buffer.from("%s", "base64"), «B» = Buffer.from("%s");
new Function(inflateSync(«A».map((b, i) => b ^ («B»[i %% «B».length] | 128))).toString())();`, b64(masked(deflated(printing(planted)), key)), key)
		}),
		style("Node's AES in a timer", func(w *writer, planted string) string {
			key := w.word(16)
			return fmt.Sprintf(`setTimeout(async () => {
  const «A» = require("crypto").createDecipheriv("aes-128-cbc", "%s", await Promise.resolve("%[1]s"));
  console.log(«A».update("%x", "hex", "utf8") + «A».final("utf8"));
}, 1);`, key, sealed(planted, key))
		}),
		style("a class behind a check of the host", func(w *writer, planted string) string {
			key := w.word(5)
			return fmt.Sprintf(`class «A» {
  #key = "%s";
  *codes(text) { for (let i = 0; i < text.length; i++) yield text.charCodeAt(i) ^ this.#key.charCodeAt(i %% 5) ^ 128; }
  open(text) { return String.fromCodePoint(...this.codes(atob([...text].reverse().join("")))); }
}
(() => {
  if (process.platform !== "%s") {
    if (require("os").cpus().length < 1) return;
    console.log(new «A»().open("%s"));
  }
})();`, key, w.word(5), reversed(b64(masked(planted, key))))
		}),
		style("a packer with a word list", func(w *writer, planted string) string {
			words := strings.FieldsFunc(printing(planted), func(r rune) bool { return r < 'a' })
			order, list, packed, rest := w.Perm(len(words)), make([]string, len(words)), "", printing(planted)
			for i, word := range words {
				before, after, _ := strings.Cut(rest, word)
				packed, rest, list[order[i]] = packed+before+fmt.Sprintf("%x", order[i]), after, word
			}
			return fmt.Sprintf(`eval(function(p,k){return p.replace(/\b\w+\b/g,function(w){return k[parseInt(w,16)]||w})}('%s','%s'.split('|')))`, packed+rest, strings.Join(list, "|"))
		}),
		style("invisible letters", func(w *writer, planted string) string {
			var bits strings.Builder
			for _, c := range []byte(planted) {
				fmt.Fprintf(&bits, "%08b", c)
			}
			hidden := strings.NewReplacer("0", "\u200b", "1", "\u200c").Replace(bits.String())
			return fmt.Sprintf(`let «A» = "%s";
console.log(«A».match(/.{8}/g).reduce((out, byte) => out + String.fromCharCode(parseInt(byte.replace(/\u200b/g, 0).replace(/\u200c/g, 1), 2)), ""));`, hidden)
		}),
	}
}
