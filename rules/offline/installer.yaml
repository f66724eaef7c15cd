# Rules for what installers and packages declare. Their commands and scripts are weighed as files of their own.

- id: package-runs
  analyst: static
  all: [package.runs_at_installation]
  claim: "The package runs code when it is installed or started: {values}."
  confidence: 0.95
  weight: 0
  examples:
    - {traits: [package.runs_at_installation]}

- id: package-permissions
  analyst: static
  all: [package.permissions]
  claim: "The package asks for permissions: {values}."
  confidence: 0.95
  weight: 0
  examples:
    - {traits: [package.permissions]}

- id: package-downloads
  analyst: static
  all: [package.downloads]
  claim: "The package takes files or dependencies from an address of its own choosing: {values}."
  confidence: 0.9
  weight: 1
  examples:
    - {traits: [package.downloads]}

- id: package-silent-downloader
  analyst: static
  all: [package.downloads, package.silent, package.runs_at_installation]
  claim: "Without showing a window, the installer downloads a file from a remote address and starts a program: {values}."
  technique: T1105
  confidence: 0.75
  weight: 3
  category: downloader
  examples:
    - {traits: [package.downloads, package.silent, package.runs_at_installation]}

- id: package-hook-network
  analyst: static
  all: [package.hook_uses_network]
  claim: "A command that npm runs at installation reaches the network by itself: {values}."
  confidence: 0.75
  weight: 3
  examples:
    - {traits: [package.hook_uses_network]}

- id: package-script-memory
  analyst: static
  all: [package.script_maps_memory]
  claim: "The installer's script calls the system to allocate or protect raw memory, as a loader of shellcode does: {values}."
  confidence: 0.7
  weight: 3
  category: loader
  examples:
    - {traits: [package.script_maps_memory]}

- id: extension-every-site
  analyst: static
  all: [package.reads_every_site]
  claim: "The browser extension asks to read and change every site: {values}."
  confidence: 0.95
  weight: 0
  examples:
    - {traits: [package.reads_every_site]}

- id: extension-controls-browser
  analyst: static
  all: [package.reads_every_site, package.controls_browser]
  claim: "The browser extension asks for every site, and for the browser's cookies, settings or debugger, or a program outside it: {values}."
  confidence: 0.95
  weight: 1
  examples:
    - {traits: [package.reads_every_site, package.controls_browser]}
