# What the interpreters of scripts could not undo.

- id: script-heavy-obfuscation
  analyst: static
  all: [script.heavy_obfuscation]
  file_types: [powershell, javascript, vbscript, batch, shell, python, lnk, ole, ooxml, rtf, pdf, html, svg, xml]
  claim: "The code is heavily obfuscated, and what it hides was not recovered: {values}."
  technique: T1027
  confidence: 0.8
  weight: 2
  examples:
    - {type: python, text: "from pyarmor_runtime import __pyarmor__\n__pyarmor__(__name__, __file__, b'PY000000')"}
    - {near_miss: true, type: text, traits: [script.heavy_obfuscation]}
