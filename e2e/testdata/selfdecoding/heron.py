import hashlib
from base64 import b64decode as d

class Box:
    def __init__(self, pw):
        self.k = hashlib.sha256(pw.encode()).digest()

    def __call__(self, s):
        return bytes(c ^ self.k[i % 32] for i, c in enumerate(d(s))).decode()

if __name__ == "__main__":
    exec(Box("pond")("Pgt93quoSt/oqGCgvd27pFJFMEnuzkHX3DDu8wMDVSQ8VnzVre8GmPmydPGu"))
