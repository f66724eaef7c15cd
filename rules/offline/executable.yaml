# Native, .NET and Java programs. The traits come from shared/tools/executable.

# Packing. Harmless programs are packed too, so it takes a second sign to reach Suspicious.
- id: program-known-packer
  analyst: static
  all: [program.packer]
  claim: "The program bears the marks of a software packer, which compresses or encrypts its code: {values}."
  technique: T1027.002
  confidence: 0.9
  weight: 1
  examples:
    - {specimen: packed-program.exe}
- id: program-packed-code
  analyst: static
  all: [program.packed_code]
  claim: "The program's code has the entropy of compressed or encrypted data, so it is probably packed, and its real code was not read: {values}."
  technique: T1027.002
  confidence: 0.75
  weight: 2
  examples:
    - {specimen: packed-linux-program}
- id: program-unpacks-itself
  analyst: static
  all: [program.packed_code]
  any: [program.writable_code, pe.empty_code_section, pe.stub_imports, pe.no_imports, program.odd_entry]
  claim: "The packed program is laid out to unpack its code in memory when it runs: {values}."
  technique: T1027.002
  confidence: 0.8
  weight: 2
  examples:
    - {specimen: packed-linux-program}
- id: program-writable-code
  analyst: static
  all: [program.writable_code]
  none: [program.packed_code]
  claim: "Part of the program is both writable and executable: {values}."
  confidence: 0.9
  weight: 1
  examples:
    - {traits: [program.writable_code]}
    - {near_miss: true, specimen: packed-linux-program}
- id: program-odd-entry
  analyst: static
  all: [program.odd_entry]
  claim: "The program's entry point is not in a code section: {values}."
  confidence: 0.9
  weight: 2
  examples:
    - {traits: [program.odd_entry]}
- id: program-no-imports
  analyst: static
  all: [pe.no_imports]
  claim: "The program imports nothing, so it must find any system functions that it uses while it runs."
  confidence: 0.9
  weight: 1
  examples:
    - {type: pe, text: 'A program that imports nothing'}
- id: pe-imports-outside-sections
  analyst: static
  all: [pe.imports_outside_sections]
  claim: "The import table lies outside every section, where ordinary linkers do not put it: {values}."
  confidence: 0.9
  weight: 2
  examples:
    - {traits: [pe.imports_outside_sections]}
- id: pe-rich-header-altered
  analyst: static
  all: [pe.rich_header_altered]
  claim: "The Rich header's checksum is wrong, so the start of the file was edited after linking."
  confidence: 0.8
  weight: 1
  examples:
    - {traits: [pe.rich_header_altered]}
- id: pe-packed-as-microsoft
  analyst: static
  all: [pe.names_microsoft, program.packed_code]
  none: [signing.intact]
  claim: "The packed program masquerades as Microsoft's in its version information, and has no intact signature: {values}."
  technique: T1036
  confidence: 0.7
  weight: 2
  examples:
    - {specimen: packed-program.exe}
    - {near_miss: true, traits: [pe.names_microsoft, program.packed_code, signing.intact]}
- id: pe-reflective-loader
  analyst: static
  all: [pe.reflective_loader]
  claim: "The program exports a reflective loader, which loads its code in memory without the system's loader: {values}."
  technique: T1620
  confidence: 0.85
  weight: 3
  category: loader
  examples:
    - {traits: [pe.reflective_loader]}

# What a program carries.
- id: program-padded
  analyst: static
  all: [program.padding]
  claim: "The program is inflated with padding, junk bytes that raise its size past scanners' limits: {values}."
  technique: T1027.001
  confidence: 0.85
  weight: 3
  examples:
    - {traits: [program.padding]}
- id: program-embeds-program
  analyst: static
  any: [pe.resource_program, program.overlay_program]
  claim: "The program carries another executable embedded in it as a payload: {values}."
  technique: T1027.009
  confidence: 0.9
  weight: 1
  examples:
    - {traits: [pe.resource_program]}
- id: program-carries-opaque-data
  analyst: static
  any: [pe.resource_random, program.overlay_random]
  none: [program.installer]
  claim: "The program carries data in no known format that looks compressed or encrypted: {values}."
  confidence: 0.6
  weight: 1
  examples:
    - {traits: [pe.resource_random]}
    - {near_miss: true, traits: [pe.resource_random, program.installer]}
- id: program-stub-with-payload
  analyst: static
  all: [pe.stub_imports]
  any: [pe.resource_program, program.overlay_program, pe.resource_random, program.overlay_random]
  claim: "The program imports almost nothing and carries an embedded payload, as a dropper's stub does: {values}."
  technique: T1027.009
  confidence: 0.7
  weight: 2
  category: dropper
  examples:
    - {traits: [pe.stub_imports, pe.resource_program]}
- id: program-carries-archive
  analyst: static
  any: [program.overlay_archive, program.installer]
  claim: "An archive or an installer's data follows the program: {values}."
  confidence: 0.9
  weight: 0
  examples:
    - {traits: [program.overlay_archive]}
- id: pe-debug-path
  analyst: static
  all: [pe.debug_path]
  claim: "The program records the path of its debug file: {values}."
  confidence: 0.95
  weight: 0
  examples:
    - {traits: [pe.debug_path]}
- id: go-program
  analyst: static
  all: [go.program]
  claim: "The program was built with Go: {values}."
  confidence: 0.95
  weight: 0
  examples:
    - {traits: [go.program]}
- id: go-version-erased
  analyst: static
  all: [go.version_erased]
  claim: "The Go program's build version was erased, as obfuscators do: {values}."
  technique: T1027
  confidence: 0.8
  weight: 2
  examples:
    - {traits: [go.version_erased]}

# Signatures.
- id: signature-invalid
  analyst: static
  any: [signing.digest_mismatch, signing.bad_signature]
  claim: "The program has an invalid code signature: it was changed after signing, or the signature was copied or forged ({values})."
  technique: T1036.001
  confidence: 0.9
  weight: 3
  examples:
    - {specimen: tampered-signature.exe}
- id: signature-broken-chain
  analyst: static
  all: [signing.chain_broken]
  claim: "The code signature is invalid, since its certificate chain is broken: {values}."
  technique: T1036.001
  confidence: 0.8
  weight: 2
  examples:
    - {traits: [signing.chain_broken]}
- id: signature-self-signed
  analyst: static
  all: [signing.chain_self_signed]
  claim: "The signing certificate is self-signed, so nobody vouches for the name in it: {values}."
  confidence: 0.95
  weight: 1
  examples:
    - {traits: [signing.chain_self_signed]}
- id: signature-extra-data
  analyst: static
  all: [signing.extra_data]
  claim: "The certificate table holds data that belongs to no signature, and that the digest does not cover: {values}."
  confidence: 0.8
  weight: 1
  examples:
    - {traits: [signing.extra_data]}
- id: signature-unreadable
  analyst: static
  all: [signing.unreadable]
  claim: "The header points to a signature that is missing or cannot be read."
  confidence: 0.9
  weight: 1
  examples:
    - {traits: [signing.unreadable]}
- id: signature-intact
  analyst: static
  all: [signing.intact]
  claim: "The file matches an embedded signature that verifies and names its signer ({values}). That alone does not show that the signer is trusted."
  confidence: 0.95
  weight: 0
  examples:
    - {specimen: signed-program.exe}
- id: macho-altered
  analyst: static
  all: [macho.altered_after_signing]
  claim: "The program has an invalid code signature, since it no longer matches what was signed: {values}."
  technique: T1036.001
  confidence: 0.85
  weight: 3
  examples:
    - {specimen: patched-mac-program}
- id: macho-private-entitlement
  analyst: static
  all: [macho.private_entitlement, macho.ad_hoc]
  claim: "The program claims entitlements that Apple reserves for itself, with a signature that names nobody: {values}."
  confidence: 0.8
  weight: 2
  examples:
    - {specimen: patched-mac-program}

# ELF.
- id: elf-no-sections
  analyst: static
  all: [elf.no_sections]
  claim: "The program is stripped of its section table and symbols, which hinders analysis."
  technique: T1027.008
  confidence: 0.95
  weight: 1
  examples:
    - {specimen: packed-linux-program}
- id: elf-false-header
  analyst: static
  all: [elf.false_header]
  claim: "The ELF header misstates its class or byte order, an obfuscation that stops analysis tools while Linux still runs the file."
  technique: T1027
  confidence: 0.9
  weight: 3
  examples:
    - {traits: [elf.false_header]}
- id: elf-replaces-library-calls
  analyst: static
  all: [elf.replaces_library_calls]
  claim: "The shared library can hijack system library functions when the dynamic linker preloads it: {values}."
  technique: T1574.006
  confidence: 0.6
  weight: 2
  examples:
    - {traits: [elf.replaces_library_calls]}

# .NET.
- id: dotnet-obfuscator
  analyst: static
  all: [dotnet.obfuscator]
  claim: "The assembly was processed by a code obfuscator: {values}."
  technique: T1027
  confidence: 0.9
  weight: 2
  examples:
    - {traits: [dotnet.obfuscator]}
- id: dotnet-heavy-obfuscation
  analyst: code
  all: [dotnet.heavy_obfuscation]
  claim: "The assembly's strings or code are obfuscated in a way that was not undone: {values}."
  technique: T1027
  confidence: 0.8
  weight: 2
  examples:
    - {traits: [dotnet.heavy_obfuscation]}
- id: dotnet-loads-assembly
  analyst: static
  all: [dotnet.load_assembly, dotnet.invoke_entry]
  any: [dotnet.decode, dotnet.download, pe.resource_random, pe.resource_program]
  claim: "The assembly can load further code into its own memory and reach that code's entry point by reflection: {values}."
  technique: T1620
  confidence: 0.7
  weight: 2
  category: loader
  examples:
    - type: pe
      text: |-
        System.Reflection.Assembly::Load
        System.Reflection.Assembly::get_EntryPoint
        System.Convert::FromBase64String
- id: dotnet-downloads-assembly
  analyst: static
  all: [dotnet.download, dotnet.load_assembly, dotnet.invoke_entry]
  claim: "The assembly can download a payload, and also load one and reach its entry point: {values}."
  technique: T1105
  confidence: 0.7
  weight: 2
  category: downloader
  examples:
    - type: pe
      text: |-
        System.Net.WebClient::DownloadData
        System.Reflection.Assembly::Load
        System.Reflection.Assembly::get_EntryPoint
- id: dotnet-downloads-and-starts
  analyst: static
  all: [dotnet.download, dotnet.run_command]
  claim: "The assembly can download files and start programs: {values}."
  technique: T1105
  confidence: 0.6
  weight: 2
  category: downloader
  examples:
    - {type: pe, text: "System.Net.WebClient::DownloadData\nSystem.Diagnostics.Process::Start"}
- id: dotnet-browser-secrets
  analyst: static
  all: [dotnet.browser_secrets]
  any: [dotnet.unprotect, dotnet.upload]
  claim: "The assembly names the files in which web browsers store credentials, and can decrypt or send data: {values}."
  technique: T1555.003
  confidence: 0.8
  weight: 3
  category: stealer
  examples:
    - type: pe
      text: |-
        C:\x\Login Data
        System.Security.Cryptography.ProtectedData::Unprotect
- id: dotnet-screen-capture
  analyst: static
  all: [dotnet.capture_screen, dotnet.upload]
  claim: "The assembly can capture the screen and send data over the network: {values}."
  technique: T1113
  confidence: 0.7
  weight: 2
  category: spyware
  examples:
    - {type: pe, text: "System.Drawing.Graphics::CopyFromScreen\nSystem.Net.WebClient::UploadData"}
- id: dotnet-autorun
  analyst: static
  all: [dotnet.autorun]
  claim: "The assembly names a registry Run key, which starts programs at logon: {values}."
  technique: T1547.001
  confidence: 0.6
  weight: 1
  examples:
    - type: pe
      text: |-
        Microsoft.Win32.RegistryKey::SetValue
        Software\Microsoft\Windows\CurrentVersion\Run
- id: dotnet-hosts-powershell
  analyst: static
  all: [dotnet.host_powershell]
  claim: "The assembly can run PowerShell scripts inside its own process: {values}."
  technique: T1059.001
  confidence: 0.8
  weight: 1
  examples:
    - {type: pe, text: 'System.Management.Automation.PowerShell::AddScript'}

# Java. Large applications and libraries do all of these somewhere, so most count only in a small program.
- id: java-downloads-and-runs
  analyst: static
  all: [java.small_program, java.network, java.run_command]
  claim: "The small Java program can download data and start programs: {values}."
  technique: T1105
  confidence: 0.7
  weight: 2
  category: downloader
  examples:
    - {type: jar, text: "java.net.URL::openConnection\njava.lang.Runtime::exec"}
- id: java-loads-hidden-classes
  analyst: static
  all: [java.small_program, java.define_class, java.decrypt]
  claim: "The small Java program can decrypt data and load classes from it into its own memory: {values}."
  technique: T1620
  confidence: 0.75
  weight: 3
  category: loader
  examples:
    - {type: jar, text: "test.example.Main::defineClass\njavax.crypto.Cipher::doFinal"}
- id: java-encrypted-member
  analyst: static
  all: [java.random_member, java.decrypt]
  claim: "The archive holds a file that looks encrypted, and code that can decrypt: {values}."
  technique: T1027.013
  confidence: 0.6
  weight: 1
  examples:
    - {specimen: java-loader.jar}
- id: java-disguised-code
  analyst: static
  all: [java.disguised_code]
  claim: "The archive holds code that masquerades as another file type by its extension: {values}."
  technique: T1036.008
  confidence: 0.85
  weight: 3
  examples:
    - {traits: [java.disguised_code]}
- id: java-embedded-program
  analyst: static
  all: [java.small_program, java.embedded_program, java.run_command]
  claim: "The small Java program carries an embedded executable payload, and can start programs: {values}."
  technique: T1027.009
  confidence: 0.7
  weight: 2
  category: dropper
  examples:
    - {traits: [java.small_program, java.embedded_program, java.run_command]}
- id: java-browser-secrets
  analyst: static
  all: [java.browser_secrets, java.network]
  claim: "The Java code names the files in which web browsers store credentials, and can reach the network: {values}."
  technique: T1555.003
  confidence: 0.75
  weight: 3
  category: stealer
  examples:
    - type: jar
      text: |-
        C:\x\Login Data
        java.net.URL::openConnection
- id: java-keylogging
  analyst: static
  all: [java.hook_keys, java.network]
  claim: "The Java code can log keystrokes across the system, and can reach the network: {values}."
  technique: T1056.001
  confidence: 0.7
  weight: 2
  category: spyware
  examples:
    - {type: jar, text: "org.jnativehook.GlobalScreen::addNativeKeyListener\njava.net.URL::openConnection"}
- id: java-screen-capture
  analyst: static
  all: [java.capture_screen, java.network]
  claim: "The Java code can capture the screen, and can reach the network: {values}."
  technique: T1113
  confidence: 0.7
  weight: 1
  category: spyware
  examples:
    - {type: jar, text: "java.awt.Robot::createScreenCapture\njava.net.URL::openConnection"}
- id: java-autorun
  analyst: static
  all: [java.autorun]
  claim: "The Java code names a registry Run key or the Startup folder, which start programs at logon: {values}."
  technique: T1547.001
  confidence: 0.6
  weight: 2
  examples:
    - {type: jar, text: 'C:\x\CurrentVersion\Run'}
