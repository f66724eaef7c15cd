# Small files of settings that start, fetch or change something: .rdp, .reg, .inf, .msc, .desktop, launchd jobs and their like.

- id: launcher-acts
  analyst: static
  all: [launcher.acts]
  claim: "The file is one of settings that the system acts on: {values}."
  confidence: 0.9
  weight: 0
  examples:
    - {type: text, text: "[Desktop Entry]\nExec=gedit"}

- id: launcher-runs-interpreter
  analyst: static
  all: [launcher.runs_interpreter]
  claim: "Its settings name a command for an interpreter or a system utility: {values}."
  confidence: 0.85
  weight: 1
  examples:
    - {type: text, text: "[Desktop Entry]\nExec=sh -c date"}

- id: launcher-fetches
  analyst: static
  all: [launcher.interpreter_gets_address]
  claim: "Its settings hand a network address to a command interpreter: {values}."
  confidence: 0.8
  weight: 3
  category: downloader
  examples:
    - {type: xml, text: "<PCSettings><DeepLink>cmd /c start https://example.org/a</DeepLink></PCSettings>"}

- id: launcher-named-as-document
  analyst: static
  all: [launcher.named_as_document]
  claim: "A launcher of a command interpreter masquerades as a document by the name that it shows: {values}."
  technique: T1036
  confidence: 0.8
  weight: 3
  examples:
    - {type: text, text: "[Desktop Entry]\nName=Minutes.pdf\nExec=sh -c date"}

- id: launcher-holds-script
  analyst: static
  all: [launcher.holds_script]
  claim: "The management console (.msc) file holds script, which MMC would execute by proxy when it is opened: {values}."
  technique: T1218.014
  confidence: 0.8
  weight: 3
  examples:
    - {type: xml, text: "<MMC_ConsoleFile><String>javascript:void(0)</String></MMC_ConsoleFile>"}

- id: launcher-shares-drives
  analyst: static
  all: [launcher.shares_drives]
  claim: "The Remote Desktop file connects to a server outside the local network, and gives it the user's drives: {values}."
  confidence: 0.8
  weight: 3
  examples:
    - {type: text, text: "full address:s:desk.example.org\ndrivestoredirect:s:*"}

- id: launcher-loads-remote
  analyst: static
  all: [launcher.loads_remote]
  claim: "Opening the file loads a program or a folder from a remote server, whose content was not read: {values}."
  confidence: 0.8
  weight: 2
  examples:
    - {type: text, text: "https://example.org/a.application#a.application, Culture=neutral"}

- id: launcher-registers-remote
  analyst: static
  all: [launcher.registers_remote]
  claim: "The INF set-up file registers a remote scriptlet, as CMSTP is abused to proxy execution: {values}."
  technique: T1218.003
  confidence: 0.8
  weight: 3
  examples:
    - {type: text, text: "[Version]\nSignature=$Chicago$\n[DefaultInstall]\nUnRegisterOCXs=a\n[a]\nb.dll,NI,https://example.org/a"}
