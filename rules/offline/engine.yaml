# YARA and capa rules carry their own weight class and technique. See docs/rules.md.
- id: yara-decisive
  analyst: static
  all: [yara.decisive]
  claim: "The file matches a YARA rule that its author rates as conclusive: {values}."
  technique: from_trait
  confidence: 0.9
  weight: 5
  examples:
    - {traits: [yara.decisive]}
- id: yara-strong
  analyst: static
  all: [yara.strong]
  claim: "The file matches a YARA rule for content that harmless files almost never hold: {values}."
  technique: from_trait
  confidence: 0.8
  weight: 3
  examples:
    - {traits: [yara.strong]}
- id: yara-notable
  analyst: static
  all: [yara.notable]
  claim: "The file matches a YARA rule: {values}."
  technique: from_trait
  confidence: 0.7
  weight: 2
  examples:
    - {traits: [yara.notable]}
- id: yara-weak
  analyst: static
  all: [yara.weak]
  claim: "The file matches a YARA rule that some harmless files match too: {values}."
  technique: from_trait
  confidence: 0.7
  weight: 1
  examples:
    - {traits: [yara.weak]}
- id: yara-context
  analyst: static
  all: [yara.context]
  claim: "The file matches a descriptive YARA rule: {values}."
  confidence: 0.8
  weight: 0
  examples:
    - {traits: [yara.context]}
- id: yara-several
  analyst: static
  all: [yara.several]
  claim: "Several different YARA rules of note match the same file: {values}."
  confidence: 0.8
  weight: 2
  examples:
    - {traits: [yara.several]}

- id: capa-strong
  analyst: static
  all: [capa.strong]
  claim: "capa finds code with a capability that harmless programs almost never have: {values}."
  technique: from_trait
  confidence: 0.75
  weight: 3
  examples:
    - {traits: [capa.strong]}
- id: capa-notable
  analyst: static
  all: [capa.notable]
  claim: "capa finds code that can do the following: {values}."
  technique: from_trait
  confidence: 0.7
  weight: 2
  examples:
    - {traits: [capa.notable]}
- id: capa-weak
  analyst: static
  all: [capa.weak]
  claim: "capa finds code with a capability that harmless programs have too: {values}."
  confidence: 0.6
  weight: 1
  examples:
    - {traits: [capa.weak]}

- id: floss-hidden-url
  analyst: static
  all: [floss.url]
  claim: "The program decodes an obfuscated URL only as it runs, which FLOSS recovered by emulation: {values}."
  technique: T1140
  confidence: 0.75
  weight: 1
  examples:
    - {traits: [floss.url]}

# The document readers weigh macros already. These add only what olevba alone can tell.
- id: olevba-stomping
  analyst: static
  all: [olevba.stomping, olevba.auto_exec]
  claim: "olevba finds signs of VBA stomping, in that the compiled macros differ from their source: {values}."
  technique: T1564.007
  confidence: 0.6
  weight: 1
  examples:
    - {traits: [olevba.stomping, olevba.auto_exec]}
- id: olevba-auto-download
  analyst: static
  all: [olevba.auto_exec, olevba.download, olevba.execute]
  claim: "olevba finds Visual Basic macros that start by themselves, with keywords for downloading files and running programs: {values}."
  technique: T1059.005
  confidence: 0.75
  weight: 1
  category: downloader
  examples:
    - {traits: [olevba.auto_exec, olevba.download, olevba.execute]}

- id: reputation-many
  analyst: static
  all: [reputation.many]
  claim: "Ten or more antivirus engines on VirusTotal call the file malicious."
  confidence: 0.9
  weight: 5
  examples:
    - {traits: [reputation.many]}
- id: reputation-some
  analyst: static
  all: [reputation.some]
  claim: "Several antivirus engines on VirusTotal call the file malicious."
  confidence: 0.7
  weight: 3
  examples:
    - {traits: [reputation.some]}
- id: reputation-few
  analyst: static
  all: [reputation.few]
  claim: "A few antivirus engines on VirusTotal flag the file, as happens to some harmless files."
  confidence: 0.6
  weight: 1
  examples:
    - {traits: [reputation.few]}

# The user's MACO extractors. One may name a family on a rule's match alone.
- id: maco-configuration
  analyst: static
  all: [maco.configuration]
  claim: "One of the user's extractors reads the settings of a known family out of the file: {values}."
  confidence: 0.9
  weight: 5
  examples:
    - {traits: [maco.configuration]}
- id: maco-family
  analyst: static
  all: [maco.family]
  claim: "One of the user's extractors names the file's family: {values}."
  confidence: 0.75
  weight: 3
  examples:
    - {traits: [maco.family]}
