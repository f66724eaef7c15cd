import itertools, struct, binascii
raw = binascii.unhexlify("680c00fc03c7f5003613e90c03fcf9c94103f5c83ef411f9fa0dbd4008f5c33609f6")
url = "".join(f"{c:c}" for c in itertools.accumulate(struct.unpack(f"{len(raw)}b", raw)))
print(url)
