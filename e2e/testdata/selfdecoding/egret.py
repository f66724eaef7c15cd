def ks(key):
    s, j = list(range(256)), 0
    for i in range(256):
        j = (j + s[i] + key[i % len(key)]) & 255
        s[i], s[j] = s[j], s[i]
    i = j = 0
    while True:
        i = (i + 1) & 255
        j = (j + s[i]) & 255
        s[i], s[j] = s[j], s[i]
        yield s[(s[i] + s[j]) & 255]

g = ks(b"marsh")
print("".join(chr(c ^ next(g)) for c in bytes.fromhex("87deccc97fc83cf1a94d088653b95999ae1afe476c3497aca131dbc24d7f864d1cb434e0")))
