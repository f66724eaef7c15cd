import lzma, base64
exec(lzma.decompress(bytes(~c & 255 for c in base64.b64decode("AsiFp6X///sZKUu5/f/e/un///+L0BpcH/8X/2mi/81h9zJTakOnwmWI1ZHdNXLaq7BAkqhlv1gAcehzkisDzV903O1c+4Mtja0UvVrlqQzVh0jDJSwzs/W3oC8a8Ii0W8xpd/a6oLU8eJ9YD6X0L2TU2elsVqyl9sNHvItg2sH3C2JUCPQzG5lnJTgTrEE2QfdrQfNJpkN/WHoxM8N9P3s9Qgz0QH6bI3hEjcI8yYlF27GMf////7ny0Sh5es1F//5N/hb+//9p1H38TjuYBP3/////+6al"))))
