import base64, zlib
b = bytearray(base64.b85decode(b'g{e3-*V#DUUDq`>HZ{ZF<XpN{**eu$;@CV_<lI_0*IPQ@T-H2T;#}HTUf&T7dI%ix'))
for i in range(len(b)):
    b[i] = (b[i] - 13) % 256
exec(compile(zlib.decompress(b), "<s>", "exec"))
