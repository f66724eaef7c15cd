import random, sys
random.seed(4242)
out = []
for v in (180,134,30,81,116,167,76,78,55,62,78,238,14,106,181,86,71,85,245,236,193,24,108,109,69,243,11,69,63,107,78,152,89,179,212):
    out.append(v ^ random.getrandbits(8))
sys.stdout.write(bytes(out).decode() + "\n")
