"""python dmg.py DISK OUTPUT writes a disk as Apple's UDIF, in chunks of zlib. No producer of those runs on Linux."""

import plistlib
import struct
import sys
import zlib
from pathlib import Path

CHUNK, SECTOR, ZLIB, LAST = 1 << 20, 512, 0x80000005, 0xFFFFFFFF
disk, data, chunks = Path(sys.argv[1]).read_bytes(), b"", []
for at in range(0, len(disk), CHUNK):
    plain = disk[at : at + CHUNK]
    packed = zlib.compress(plain)
    chunks.append(struct.pack(">IIQQQQ", ZLIB, 0, at // SECTOR, len(plain) // SECTOR, len(data), len(packed)))
    data += packed
sectors = len(disk) // SECTOR
chunks.append(struct.pack(">IIQQQQ", LAST, 0, sectors, 0, len(data), 0))
table = struct.pack(">4sIQQQII24x136xI", b"mish", 1, 0, sectors, 0, CHUNK // SECTOR, 0, len(chunks)) + b"".join(chunks)
xml = plistlib.dumps({"resource-fork": {"blkx": [{"Data": table, "ID": "0", "Name": "whole disk (unknown partition : 0)"}]}})
footer = struct.pack(">4sIII8xQQ16xII16x136xQQ120x136xIQ12x", b"koly", 4, 512, 1, 0, len(data), 1, 1, len(data), len(xml), 1, sectors)
Path(sys.argv[2]).write_bytes(data + xml + footer)
