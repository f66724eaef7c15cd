"""Prints, as JSON, harmless scripts that Python's own encoders and compiler have wrapped. The arguments are a text and scripts that print it."""

import base64
import bz2
import codecs
import gzip
import json
import lzma
import marshal
import random
import sys
import zlib

planted, *scripts = sys.argv[1:]
code = f"print({planted!r})"
masked = bytes(b ^ 0xA5 for b in code.encode())
made: dict[str, str] = {}
for packer in (zlib, gzip, bz2, lzma):
    for base in ("b16", "b32", "b64", "a85", "b85"):
        packed = getattr(base64, base + "encode")(packer.compress(masked))
        name = packer.__name__
        made[f"{name} in {base}"] = f"import base64, {name}\nexec(bytes(b ^ 0xA5 for b in {name}.decompress(base64.{base}decode({packed!r}))))"
made["rot13"] = f"import codecs\nexec(codecs.decode({codecs.encode(code, 'rot13')!r}, 'rot_13'))"
random.seed(1234)
order = list(range(len(code)))
random.shuffle(order)
shifted = [ord(code[at]) + random.randint(1, 300) for at in order]
made["seeded"] = f"""import random
random.seed(1234)
order = list(range({len(code)}))
random.shuffle(order)
exec("".join(c for _, c in sorted(zip(order, [chr(n - random.randint(1, 300)) for n in {shifted}]))))"""
for number, script in enumerate(scripts):
    compiled = base64.b85encode(zlib.compress(marshal.dumps(compile(script, "", "exec"))))
    made[f"marshalled {number}"] = f"import base64, marshal, zlib\nexec(marshal.loads(zlib.decompress(base64.b85decode({compiled!r}))))"
print(json.dumps(made))
