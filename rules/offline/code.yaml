# Imports show what a program can do, and most harmless programs can do a great deal, so they weigh little.
# The same names weigh much more when the program hides them.

- id: imports-process-injection
  analyst: static
  all: [capability.process_injection]
  none: [hidden_capability.process_injection]
  claim: "The program imports the functions for process injection, which write code into another process and start a remote thread there: {values}."
  technique: T1055
  confidence: 0.55
  weight: 2
  category: injector
  examples:
    - {type: pe, text: 'kernel32.dll!WriteProcessMemory CreateRemoteThread'}
    - {near_miss: true, traits: [capability.process_injection, hidden_capability.process_injection]}
- id: imports-apc-injection
  analyst: static
  all: [capability.apc_injection]
  none: [capability.process_injection, hidden_capability.apc_injection]
  claim: "The program imports functions that write into another process and queue an asynchronous procedure call on its thread: {values}."
  technique: T1055.004
  confidence: 0.45
  weight: 1
  examples:
    - {type: pe, text: 'kernel32.dll!WriteProcessMemory QueueUserAPC'}
    - near_miss: true
      type: pe
      text: |-
        kernel32.dll!WriteProcessMemory QueueUserAPC
        kernel32.dll!WriteProcessMemory CreateRemoteThread
- id: imports-process-hollowing
  analyst: static
  all: [capability.process_hollowing]
  none: [hidden_capability.process_hollowing]
  claim: "The program imports the functions for process hollowing, which start a process, write into it and redirect its thread: {values}."
  technique: T1055.012
  confidence: 0.5
  weight: 1
  examples:
    - {type: pe, text: 'kernel32.dll!CreateProcessW WriteProcessMemory SetThreadContext ResumeThread'}
    - {near_miss: true, traits: [capability.process_hollowing, hidden_capability.process_hollowing]}
- id: imports-download-and-run
  analyst: static
  all: [capability.download_and_run]
  none: [hidden_capability.download_and_run]
  claim: "The program imports functions that download a file and start a program, as updaters and downloaders both do: {values}."
  confidence: 0.8
  weight: 1
  examples:
    - {type: pe, text: 'kernel32.dll!URLDownloadToFileW WinExec'}
    - {near_miss: true, traits: [capability.download_and_run, hidden_capability.download_and_run]}
- id: imports-network
  analyst: static
  any: [capability.http, capability.sockets, capability.download_to_file]
  claim: "The program imports functions that use the network: {values}."
  confidence: 0.9
  weight: 0
  examples:
    - {type: pe, text: 'kernel32.dll!InternetOpenW'}
- id: imports-keylogging
  analyst: static
  all: [capability.keyboard_polling, capability.input_hook]
  any: [capability.http, capability.sockets]
  claim: "The program imports what keylogging needs, to capture keystrokes with the active window's title, and can use the network: {values}."
  technique: T1056.001
  confidence: 0.45
  weight: 1
  examples:
    - type: pe
      text: |-
        kernel32.dll!GetAsyncKeyState GetForegroundWindow GetWindowTextW
        kernel32.dll!SetWindowsHookExW
        kernel32.dll!InternetOpenW
- id: imports-stored-credentials
  analyst: static
  all: [capability.stored_credentials]
  any: [capability.http, capability.sockets]
  claim: "The program imports functions that read credentials from password stores, and can use the network: {values}."
  confidence: 0.6
  weight: 1
  examples:
    - {type: pe, text: "kernel32.dll!CryptUnprotectData\nkernel32.dll!InternetOpenW"}
- id: imports-memory-execution
  analyst: static
  all: [capability.memory_execution]
  claim: "The program imports functions that load code in memory and run it with no file on disk: {values}."
  confidence: 0.6
  weight: 1
  examples:
    - {type: pe, text: 'kernel32.dll!memfd_create fexecve'}
- id: imports-file-encryption
  analyst: static
  all: [capability.file_encryption]
  claim: "The program imports functions that list files and encrypt data: {values}."
  confidence: 0.8
  weight: 1
  examples:
    - {type: pe, text: 'kernel32.dll!FindFirstFileW CryptEncrypt'}

- id: hidden-api-hashes
  analyst: code
  all: [hidden.api_hashes]
  claim: "The code holds hashes of API names, as used for dynamic API resolution that keeps them out of the imports: {values}."
  technique: T1027.007
  confidence: 0.9
  weight: 3
  examples:
    - {specimen: lantern.exe}
- id: hidden-process-injection
  analyst: code
  any: [hidden_capability.process_injection, hidden_capability.apc_injection]
  claim: "The program hides the names of the functions for process injection, which write code into another process and run it there: {values}."
  technique: T1055
  confidence: 0.8
  weight: 5
  category: injector
  examples:
    - {traits: [hidden_capability.process_injection]}
- id: hidden-process-hollowing
  analyst: code
  all: [hidden_capability.process_hollowing]
  claim: "The program hides the names of the functions for process hollowing, which start a process, write into it and redirect its thread: {values}."
  technique: T1055.012
  confidence: 0.8
  weight: 5
  category: injector
  examples:
    - {traits: [hidden_capability.process_hollowing]}
- id: hidden-foreign-memory
  analyst: code
  all: [hidden_capability.foreign_memory]
  none: [hidden_capability.process_injection, hidden_capability.apc_injection, hidden_capability.process_hollowing]
  claim: "The program hides the names of functions that allocate or write memory in another process: {values}."
  confidence: 0.8
  weight: 3
  examples:
    - {traits: [hidden_capability.foreign_memory]}
    - {near_miss: true, traits: [hidden_capability.foreign_memory, hidden_capability.process_injection]}
- id: hidden-download
  analyst: code
  any: [hidden_capability.download_to_file, hidden_capability.download_and_run]
  claim: "The program hides the names of functions that download a file from a remote server, or that run it: {values}."
  technique: T1105
  confidence: 0.75
  weight: 3
  category: downloader
  examples:
    - {specimen: lantern.exe}
- id: hidden-web-requests
  analyst: code
  all: [hidden_capability.http]
  claim: "The program hides the names of functions that communicate over web protocols (HTTP): {values}."
  technique: T1071.001
  confidence: 0.6
  weight: 2
  examples:
    - {specimen: lantern.exe}
- id: hidden-sockets
  analyst: code
  any: [hidden_capability.sockets, hidden_capability.listen, hidden_capability.remote_shell]
  claim: "The program hides the names of functions that open network connections: {values}."
  confidence: 0.8
  weight: 2
  examples:
    - {traits: [hidden_capability.sockets]}
- id: hidden-keylogging
  analyst: code
  any: [hidden_capability.keyboard_polling, hidden_capability.input_hook]
  claim: "The program hides the names of the functions for keylogging, which hook the keyboard or capture keystrokes: {values}."
  technique: T1056.001
  confidence: 0.7
  weight: 3
  category: spyware
  examples:
    - {traits: [hidden_capability.keyboard_polling]}
- id: hidden-stored-credentials
  analyst: code
  all: [hidden_capability.stored_credentials]
  claim: "The program hides the names of functions that read credentials from password stores: {values}."
  technique: T1555
  confidence: 0.7
  weight: 3
  category: stealer
  examples:
    - {traits: [hidden_capability.stored_credentials]}
- id: hidden-process-dump
  analyst: code
  all: [hidden_capability.process_dump]
  claim: "The program hides the names of functions that dump a process's memory: {values}."
  confidence: 0.8
  weight: 3
  examples:
    - {traits: [hidden_capability.process_dump]}
- id: hidden-file-encryption
  analyst: code
  all: [hidden_capability.file_encryption]
  claim: "The program hides the names of functions that list files and encrypt data, as ransomware needs to encrypt files for impact: {values}."
  technique: T1486
  confidence: 0.6
  weight: 3
  category: ransomware
  examples:
    - {traits: [hidden_capability.file_encryption]}
- id: hidden-defence-hooks
  analyst: code
  any: [hidden_capability.defence_hooks, hidden_capability.event_log_clearing]
  claim: "The program hides the names of the functions through which Windows scans scripts or keeps events: {values}."
  confidence: 0.75
  weight: 3
  examples:
    - {traits: [hidden_capability.defence_hooks]}
- id: hidden-other-apis
  analyst: code
  any: [hidden_capability.start_process, hidden_capability.registry_write, hidden_capability.service_install, hidden_capability.executable_memory,
    hidden_capability.memory_execution, hidden_capability.token_theft, hidden_capability.screen_capture, hidden_capability.clipboard,
    hidden_capability.process_listing]
  claim: "The program hides the names of functions that it could have imported: {values}."
  confidence: 0.85
  weight: 1
  examples:
    - {specimen: lantern.exe}

- id: encoded-strings
  analyst: code
  all: [hidden.encoded_strings]
  claim: "The program keeps encoded or encrypted strings, which were recovered: {values}."
  confidence: 0.9
  weight: 1
  examples:
    - {specimen: lantern.exe}
- id: encoded-strings-of-note
  analyst: code
  all: [hidden.encoded_strings]
  any: [hidden.network_address, hidden.command, hidden.run_key, "hidden_capability.*", "anti_analysis.hidden.*"]
  claim: "The program obfuscates the information that shows its purpose, as encrypted, encoded or hashed strings: {values}."
  technique: T1027
  confidence: 0.85
  weight: 1
  examples:
    - {specimen: lantern.exe}
- id: built-strings
  analyst: code
  any: [hidden.stack_strings, hidden.base64_strings]
  claim: "The program builds strings on the stack or keeps them in base64, as ordinary programs also do: {values}."
  confidence: 0.9
  weight: 0
  examples:
    - {traits: [hidden.stack_strings]}
- id: hidden-network-address
  analyst: code
  all: [hidden.network_address]
  claim: "A network address is hidden in the program, and shows only when it is decoded or built: {values}."
  confidence: 0.85
  weight: 2
  examples:
    - {specimen: lantern.exe}
- id: hidden-server-in-use
  analyst: code
  all: [config.server, hidden.network_address]
  claim: "The program hides an address, and its code hands one to a function of the network: {values}."
  confidence: 0.8
  weight: 2
  examples:
    - {traits: [config.server, hidden.network_address]}
- id: hidden-server-gives-commands
  analyst: code
  all: [config.command_table, config.server, hidden.network_address]
  claim: "The program hides its server's address, and chooses what to do by what it receives: {values}."
  confidence: 0.8
  weight: 3
  category: backdoor
  examples:
    - {traits: [config.command_table, config.server, hidden.network_address]}
- id: hidden-run-key
  analyst: code
  all: [hidden.run_key]
  claim: "The program hides the name of a registry Run key, which starts programs at logon for persistence: {values}."
  technique: T1547.001
  confidence: 0.7
  weight: 2
  examples:
    - {specimen: lantern.exe}
- id: hidden-command
  analyst: code
  all: [hidden.command]
  claim: "A command line is hidden in the program, and shows only when it is decoded: {values}."
  confidence: 0.85
  weight: 2
  examples:
    - {traits: [hidden.command]}

- id: cipher-constants
  analyst: code
  any: [crypto.cipher, crypto.hash]
  claim: "The program carries its own code or tables for a cipher or a hash: {values}."
  confidence: 0.85
  weight: 0
  examples:
    - {traits: [crypto.cipher]}
- id: custom-alphabet
  analyst: code
  all: [crypto.custom_alphabet]
  claim: "The program has an encoding alphabet in no standard order: {values}."
  confidence: 0.8
  weight: 0
  examples:
    - {traits: [crypto.custom_alphabet]}

- id: debugger-api
  analyst: static
  all: [anti_analysis.debugger]
  none: [strings.large_program]
  claim: "The file can ask whether it is being debugged, as many ordinary programs do: {values}."
  confidence: 0.8
  weight: 0
  examples:
    - {type: pe, text: "kernel32.dll!IsDebuggerPresent\nTracerPid:"}
    - {near_miss: true, type: pe, large: true, text: "kernel32.dll!IsDebuggerPresent\nTracerPid:"}
- id: debugger-flags
  analyst: code
  any: [anti_analysis.debugger_flag, anti_analysis.hidden.debugger]
  claim: "The code checks for a debugger in a way that its imports do not show, as debugger evasion does: {values}."
  technique: T1622
  confidence: 0.75
  weight: 2
  examples:
    - {traits: [anti_analysis.debugger_flag]}
- id: hypervisor-check
  analyst: code
  all: [anti_analysis.hypervisor]
  claim: "The code makes a system check for a virtual machine: {values}."
  technique: T1497.001
  confidence: 0.65
  weight: 1
  examples:
    - {traits: [anti_analysis.hypervisor]}
- id: timing-with-checks
  analyst: code
  all: [anti_analysis.timing]
  any: [anti_analysis.hypervisor, anti_analysis.debugger_flag, anti_analysis.debugger, "anti_analysis.hidden.*"]
  claim: "The code times itself, beside other checks for a debugger or a virtual machine: {values}."
  confidence: 0.65
  weight: 1
  examples:
    - {traits: [anti_analysis.timing, anti_analysis.hypervisor]}
- id: loader-list-with-hashes
  analyst: code
  all: [anti_analysis.loader_list, hidden.api_hashes]
  claim: "The code reads the loader's list of modules itself, and holds hashed names to look up in them: {values}."
  confidence: 0.8
  weight: 1
  examples:
    - {traits: [anti_analysis.loader_list, hidden.api_hashes]}
- id: direct-system-calls
  analyst: code
  all: [anti_analysis.direct_syscall]
  claim: "The code goes to the kernel without the system's libraries, which avoids their hooks: {values}."
  confidence: 0.6
  weight: 1
  examples:
    - {traits: [anti_analysis.direct_syscall]}
- id: hidden-environment-names
  analyst: code
  any: [anti_analysis.hidden.virtual_machine, anti_analysis.hidden.virtual_machine_vendor, anti_analysis.hidden.sandbox, anti_analysis.hidden.analysis_tools]
  claim: "The program hides names that a system check for a virtual machine, a sandbox or analysis tools looks for: {values}."
  technique: T1497.001
  confidence: 0.75
  weight: 3
  examples:
    - {traits: [anti_analysis.hidden.virtual_machine]}
- id: environment-checklist
  analyst: static
  all: [anti_analysis.checklist]
  none: [strings.large_program]
  file_types: [pe, elf, macho, dex, powershell, javascript, vbscript, batch, shell, python]
  claim: "The file lists names that a system check for a virtual machine, a sandbox or analysis tools looks for: {values}."
  technique: T1497.001
  confidence: 0.6
  weight: 2
  examples:
    - {type: python, text: 'names = ["ollydbg", "x64dbg", "VBoxService", "vmtoolsd", "SbieDll", "cuckoomon", "wireshark.exe"]'}
    - {near_miss: true, type: text, text: 'names = ["ollydbg", "x64dbg", "VBoxService", "vmtoolsd", "SbieDll", "cuckoomon", "wireshark.exe"]'}
- id: machine-checks
  analyst: code
  any: [anti_analysis.processors, anti_analysis.memory, anti_analysis.date, anti_analysis.long_sleep, anti_analysis.sleeping_loop]
  claim: "The code decides by the machine or the date, or waits, as ordinary programs also do: {values}."
  confidence: 0.85
  weight: 0
  examples:
    - {traits: [anti_analysis.processors]}
- id: small-machine-check
  analyst: code
  all: [anti_analysis.processors, anti_analysis.memory]
  any: [anti_analysis.date, anti_analysis.long_sleep]
  none: [strings.large_program]
  claim: "The code makes a system check of processors and memory, and waits or checks the date, as sandbox evasion does: {values}."
  technique: T1497.001
  confidence: 0.65
  weight: 2
  examples:
    - {traits: [anti_analysis.processors, anti_analysis.memory, anti_analysis.long_sleep]}
    - {near_miss: true, traits: [anti_analysis.processors, anti_analysis.memory, anti_analysis.date, strings.large_program]}
