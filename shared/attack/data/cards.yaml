# Cards for the techniques that are most often misapplied. A card can only refuse: the term weights still decide the rest.
#
#   needs     completes "The claim does not describe X, which needs ...". Agents read it.
#   requires  a claim must match this. Use it only where every true wording has one of the words.
#   mistake   a claim that matches this is refused, ...
#   unless    ... unless it matches this too.
#   accepts, rejects   a true and a false claim for the first id, which a test checks.
#
# Patterns are RE2, matched against the claim in lower case from the start of a word.
# `make attack-measure` shows how many of MITRE's own examples they let through.

# Injection and execution
- ids: [T1055, T1055.001, T1055.002]
  needs: code or data written into another live process; code run in the sample's own process is T1620
  requires: '\w*inject|hollow|migrat|implant\w* in|\w*remote ?thread|\w*writeprocessmemory|\w*writevirtualmemory|virtualallocex|\w*queue\w*apc|\w*setthreadcontext|\w*createthreadex|rtlcreateuserthread|\w*mapviewofsection|ptrace|process_vm_writev|(another|other|remote|target\w*|separate|different|foreign|host|legitimate|suspended|child|system|running|new|sacrificial|spawned) (\S+ ){0,2}process|(in|into|inside|within|under|of|to) (\S+ ){0,4}(\S+\.exe|process|explorer|svchost|lsass|winlogon|notepad|browser)|address space|memory space|reflective|suspended|runpe|doppelg|spawnto|\w*resumethread|(memory|context) of (?:\S+ ){0,2}\S+\.exe|as (a|the|its) host\b|(alloc|writ|cop[yi]|map)\w* (\S+ ){0,5}(in|into) the target'
  mistake: '(its|their|the (sample|malware|loader|program)''s) own (\w+ )?(process|memory|address space|thread|heap)|of its own|(current|same|calling|own) process|in-process|into itself|self-inject|(sql|command|template|web|html|keystroke|dependency) ?inject|^(it|the \w+) (reads|dumps|opens|lists|enumerates|terminates|kills|launches|starts|spawns|creates) (\S+ ){0,8}\S+$'
  unless: '(\w*inject|\w*writ|wrote|cop[yi]|map|plac|load|code|payload|dll|thread|allocat).*(another|other|remote|target|separate|different|foreign|child|new) (\S+ )?process|\w*hollow|suspend|writeprocessmemory|(and|to|for|then) (\w+ )?inject|\w*remote ?thread|(into|inside) (\S+ ){0,3}(\S+\.exe|explorer|svchost|lsass|winlogon|notepad)|inject\w* (itself|its own \w+) into|(process|dll|apc) injection'
  accepts: It writes a buffer into explorer.exe and starts a remote thread there.
  rejects: It runs a buffer on a new thread of its own.
- ids: [T1055.012]
  needs: a process started suspended, whose image is then replaced with other code
  requires: '\w*hollow|suspend|create_suspended|\w*unmap|runpe|replac|overwrit|swap|\w*threadcontext|\w*resumethread|inject|(in|into|inside|within) (\S+ ){0,5}process'
  mistake: 'createremotethread|remote thread|loadlibrary|of its own|its own process|already running'
  unless: '\w*hollow|suspend|create_suspended|\w*unmap|runpe|replac|overwrit|\w*threadcontext'
  accepts: It starts svchost.exe suspended and swaps its image for the payload.
  rejects: It injects a DLL into explorer.exe with CreateRemoteThread.
- ids: [T1055.004]
  needs: code queued as an asynchronous procedure call on another process's thread
  requires: '\w*apc|asynchronous|early ?bird|atom ?bomb|alertable|queue'
  accepts: It queues its shellcode to a thread of notepad.exe with QueueUserAPC.
  rejects: It injects shellcode into notepad.exe with CreateRemoteThread.
- ids: [T1620]
  needs: code loaded and run from memory in the sample's own process, with no file behind it
  requires: '\w*memory|reflect|assembly|memfd|fileless|shellcode|buffer|manual\w* map|virtual(alloc|protect)|mmap|mprotect|disk|own process|rwx|load'
  mistake: '\w*remote ?thread|writeprocessmemory|(another|remote|other) process|loadlibrary\w* .{0,30}(from|on) disk'
  unless: 'reflect|own process|in[- ]memory|assembly'
  accepts: It copies a decrypted buffer to executable memory and runs it on a thread of its own.
  rejects: It writes shellcode to the memory of another process and runs it with CreateRemoteThread.
- ids: [T1059.001]
  needs: commands or a script run by PowerShell
  requires: '\w*power\w+|power shell|pwsh|posh|ps[dm]?1\b|ps\b|cmdlet|iex\b|iwr\b|(invoke|get|set|new|add|start|remove|import)-\w+|encodedcommand|enc\b|downloadstring|downloadfile|webclient|management\.automation|empire|execution ?policy|one-liner|cradle|script'
  mistake: 'cmd\b|batch|bash|vbs|javascript|jscript|python|wscript|cscript|shell script'
  unless: '\w*power|pwsh|posh|ps1?\b|cmdlet|iex\b|invoke-'
  accepts: The shortcut runs an encoded PowerShell command.
  rejects: It runs a batch script through cmd.exe.
- ids: [T1059.003]
  needs: commands or a batch file run by the Windows command shell
  mistake: 'powershell|bash\b|bin/sh|vbscript|javascript|python|createprocess|shellexecute'
  unless: 'cmd|bat\b|batch|comspec|command[- ](shell|prompt|line|interpreter)|(reverse|remote|interactive|windows) shell|shell command|(arbitrary|system|remote|windows|native|os) command|command execution|commands,|commands (and|or)\b|(and|or) (other )?commands|/c\b'
  accepts: It passes each command to cmd.exe /c.
  rejects: It executes a PowerShell script.
- ids: [T1059.004, T1623.001]
  needs: commands or a script run by a Unix shell
  mistake: 'powershell|cmd\.exe|batch file|vbscript'
  unless: '(ba|z|k|da|a)?sh\b|unix|linux|macos|shell script|busybox'
  accepts: It pipes the download to /bin/sh.
  rejects: It opens a reverse shell with cmd.exe.
- ids: [T1059.005]
  needs: Visual Basic code, such as VBScript or a VBA macro
  requires: '\w*vb|visual ?basic|macro|[wc]script|script|auto_?open|(document|workbook)_open|hta\b|createobject|xlm|basic'
  mistake: 'powershell|javascript|jscript|python|batch|bash'
  unless: '\w*vb|visual ?basic|macro|auto_?open'
  accepts: A macro runs when the document opens.
  rejects: It executes a JavaScript file with wscript.
- ids: [T1059.006]
  needs: code run by Python
  requires: '\w*python|py\w*|impacket'
  accepts: The backdoor is a Python script.
  rejects: It executes a Perl script.
- ids: [T1059.007]
  needs: JavaScript or JScript code
  requires: 'java ?script|jscript|js\w*|node|jxa|[wc]script|eval|activex|script|hta\b|wsf'
  mistake: 'powershell|vbs|vba|python|batch|bash'
  unless: 'java ?script|jscript|js|node'
  accepts: The PDF runs JavaScript when it opens.
  rejects: It executes a VBScript with wscript.
- ids: [T1047]
  needs: use of Windows Management Instrumentation
  requires: '\w*wmi|management instrumentation|win32_|\w*wbem|winmgmt|wql|\w*cim(v2|instance|method)|select .{1,40} from|securitycenter|impacket|mof'
  accepts: It starts the payload with Win32_Process.Create.
  rejects: It executes commands on remote hosts with PsExec.
- ids: [T1204.002]
  needs: a user who opens or runs a file
  mistake: 'automatically|without (any )?user|no user interaction|by itself|as a service|scheduled task'
  unless: 'open|click|lure|entic|trick|enabl|attach|victim|macro|phish|document|recipient|shortcut|lnk|social engineering|user (runs|ran|execut|launch|install)'
  accepts: The user is lured into opening the shortcut.
  rejects: The malicious file executes automatically without user interaction.
- ids: [T1203]
  needs: a vulnerability in a client program, exploited to run code
  requires: 'exploit|vulnerab|cve|flaw|bugs?\b|overflow|(zero|0)[- ]day|equation|eqnedt|use[- ]after|corrupt|heap ?spray|ms\d\d-|msdt|follina|rce\b|shellcode|malformed|moniker|mshtml|jbig2'
  accepts: The document exploits the Equation Editor to run code.
  rejects: The Word document executes code through a macro.
- ids: [T1569.002]
  needs: a program run through the service control manager
  requires: '\w*service|\w*exec\b|psexe|sc\b|scm\b|svcctl|net(\.exe)? start|winexe|remcom'
  mistake: '(stop|disabl|enumerat|list|quer)\w* (\S+ ){0,3}services'
  unless: 'start|creat|execut|run|launch|install|psexec'
  accepts: It starts the payload as a temporary service.
  rejects: It stops the backup services.
- ids: [T1218.011]
  needs: code run through rundll32
  requires: '\w*rundll|run32|control_rundll'
  accepts: It runs the DLL's export through rundll32.exe.
  rejects: It executes the DLL with regsvr32.
- ids: [T1218.010]
  needs: code run through regsvr32
  requires: 'regsvr|regsrv|squiblydoo|scrobj|dllregisterserver'
  accepts: It loads a remote scriptlet with regsvr32.
  rejects: It executes the DLL with rundll32.exe.
- ids: [T1218.005]
  needs: code run through mshta, or an HTML application
  requires: '\w*hta|html ?application'
  accepts: The shortcut starts mshta with a remote address.
  rejects: It executes a VBScript payload through wscript.exe.
- ids: [T1218.007]
  needs: code run through msiexec or an installer package
  requires: 'msi|windows installer'
  accepts: It installs a remote package with msiexec /q.
  rejects: It executes its DLL through rundll32.exe.
- ids: [T1197]
  needs: a job of the Background Intelligent Transfer Service
  requires: 'bits|background intelligent|\w*backgroundcopy'
  accepts: It downloads the file with bitsadmin.
  rejects: It transfers a file in a background job with curl.

# Persistence and privilege
- ids: [T1547.001]
  needs: an entry added to a Run key or a Startup folder
  mistake: 'scheduled task|schtasks|task scheduler|services?\b|cron|launch ?(agent|daemon)|wmi\b|(reads?|quer\w+|enumerates?|lists?) (\S+ ){0,4}\S*run\b'
  unless: '(add|writ|wrote|creat|set|regset|modif|plac|install|persist|establish|cop|drop|regist[e]|use).*(run\b|runonce|run ?key|start[- ]?up|auto-?(run|start)|registry|hk(cu|lm|ey))|(run\b|runonce|start[- ]?up|registry).*(persist|add|written|creat|set\b)|(via|through|with|by|and|or|as) (\S+ ){0,3}(run ?keys?|start[- ]?up (folder|director))|(run ?keys?|start[- ]?up folder)(,| and| or)'
  accepts: It adds itself to the user's Run key.
  rejects: It persists at logon through a scheduled task.
- ids: [T1053.005]
  needs: a task in the Windows Task Scheduler
  requires: '\w*task|schedul|jobs?\b|atexec|at\.exe'
  mistake: 'cron|task manager|tasklist|taskkill'
  unless: 'schtask|scheduled ?task|task ?scheduler'
  accepts: It registers a task that runs it every hour.
  rejects: It schedules itself with a cron job.
- ids: [T1053.003]
  needs: a cron entry
  requires: '\w*cron|periodic'
  accepts: It adds a line to the user's crontab.
  rejects: It creates a scheduled task with schtasks.
- ids: [T1543.003]
  needs: a Windows service or driver that is created or changed
  requires: '\w*service|\w*svc|sc\b|scm|\w*scmanager|driver|\w+\.sys|imagepath|nssm|psexec'
  mistake: '(stop|enumerat|list|quer)\w* (\S+ ){0,3}services?|enumservices|systemd'
  unless: 'creat|install|regist|modif|chang|add|config|persist|new|start|as a'
  accepts: It installs itself as a service.
  rejects: It enumerates the running Windows services.
- ids: [T1543.001, T1543.004]
  needs: a launchd agent or daemon
  requires: '\w*launch|plist|daemon|agent'
  accepts: It writes a property list to ~/Library/LaunchAgents.
  rejects: It persists on macOS as a login item.
- ids: [T1546.003]
  needs: a WMI event subscription, not only a WMI query or call
  requires: 'subscri|\w*consumer|\w*filter|\w*event|persist|mof|binding|backdoor'
  accepts: It binds a WMI event filter to a command-line consumer.
  rejects: It uses WMI to start a process.
- ids: [T1574.001]
  needs: a legitimate program made to load the adversary's DLL
  mistake: 'loadlibrary|rundll32|regsvr32|inject|imports?\b'
  unless: '\w*side|hijack|search[- ]order|legit|signed|benign|trusted|vulnerable|clean|same (folder|directory)|next to|phantom|plant|proxy|replac|forward|genuine|alongside|abus|(malicious|rogue|fake|trojani[sz]ed) (\S+ )?(dll|library) (\S+ ){0,3}loaded by'
  accepts: A signed program loads the malicious DLL that lies next to it.
  rejects: It loads a DLL with LoadLibrary.
- ids: [T1505.003]
  needs: a script on a web server that gives access to it
  requires: 'web|asp|php|jsp|iis|chopper|server|cgi|regeorg|appliance|http|servlet'
  mistake: 'reverse shell'
  unless: 'web ?-?shell|asp|php|jsp'
  accepts: It leaves a PHP web shell on the site.
  rejects: It opens a reverse shell to its web server.
- ids: [T1136, T1136.001, T1136.002]
  needs: an account that is created
  requires: '\w*creat|\w*add|new|made|makes?|set|regist|generat|establish'
  accepts: It adds a local user named support.
  rejects: It lists local accounts with net user.
- ids: [T1548.002]
  needs: elevation that gets around User Account Control, not only a request for it
  mistake: 'requireadministrator|manifest|isuseranadmin|runs as (an )?admin|checks? (if|whether)|sedebugprivilege'
  unless: 'bypass|without|auto-?elevat|fodhelper|eventvwr|cmstp|sdclt|disabl|enablelua|circumvent|evad|uacme|hijack|get(s|ting)? (a)?round'
  accepts: It elevates through fodhelper without a UAC prompt.
  rejects: Its manifest asks UAC for administrator rights with requireAdministrator.
- ids: [T1068, T1404]
  needs: a vulnerability exploited to gain privileges
  requires: 'exploit|vulnerab|vuln|cve|flaw|bugs?\b|overflow|(zero|0)[- ]day|ms\d\d-|\w*potato|dirty ?(cow|pipe)|pwnkit|zerologon|\w*nightmare|driver|byovd|\w*root|jailbr|kernel|lpe|eop|unpatched|weakness|proof[- ]of[- ]concept|poc\b|security (hole|issue)'
  accepts: It exploits a kernel flaw to become SYSTEM.
  rejects: It escalates privileges by enabling SeDebugPrivilege.
- ids: [T1134, T1134.001]
  needs: an access token that is stolen, changed or impersonated
  requires: '\w*token|\w*impersonat|\w*privilege|security context|\w*potato|\w*asuser|runas|logonuser|sid\b|getsystem|system\b'
  mistake: '(discord|oauth|session|api|browser|bearer) tokens?'
  unless: 'impersonat|privilege|process'
  accepts: It duplicates the token of winlogon.exe and impersonates it.
  rejects: It steals Discord tokens.
- ids: [T1078]
  needs: use of an existing account's credentials
  mistake: '(steals?|dumps?|harvests?|extracts?|creates?) (\S+ ){0,3}(credential|password|account)'
  unless: 'log|access|authenticat|valid|legit|compromis|lateral|us(e|ing)|connect|sign|reus|leverag|abus|pivot|spread|mov(e|ing)'
  accepts: They logged in with a stolen administrator account.
  rejects: It harvests account credentials.

# Defence evasion
- ids: [T1027.002, T1406.002]
  needs: an executable that is compressed or encrypted, and unpacks itself
  requires: '\w*pack|upx|themida|\w*protect|mpress|crypter|cryptor|confuser|enigma|entropy|compress|stub|virtualiz|obfuscat|reactor|smartassembly|armadillo|jiagu|encrypt|decrypt'
  mistake: '(zip|rar|7z) (archive|file)|(stolen|collected) (data|files)|packets?\b'
  unless: 'packed|packer|packing|upx|protect'
  accepts: The file is packed with UPX.
  rejects: It packs the stolen files into a compressed ZIP archive.
- ids: [T1027.003, T1406.001, T1001.002]
  needs: data hidden inside an image or other media
  requires: 'steg|image|picture|photo|png|jpe?g|bmp|bitmap|gif|pixel|icon|ico\b|wav|audio|video|media|lsb|significant|pdf|logo'
  accepts: The payload is hidden in the pixels of a PNG.
  rejects: It hides an encrypted payload within its data section.
- ids: [T1027.007]
  needs: functions found at run time to hide which are used
  requires: 'hash|resol|getprocaddress|dlsym|peb\b|export|dynamic|run[- ]?time|obfuscat|encrypt|decrypt|loadlibrary'
  accepts: It resolves its imports by hash.
  rejects: It calls Windows API functions from its import table.
- ids: [T1140]
  needs: hidden content that the sample decodes, decrypts or unpacks
  mistake: '(encrypts|encodes) (\S+ ){0,3}(files|documents|data|traffic)'
  unless: 'de-?(cod|crypt|obfusc|compress)|unpack|extract|frombase64'
  accepts: It decrypts its configuration with RC4.
  rejects: It encodes the stolen data with base64.
- ids: [T1036, T1036.005, T1655, T1655.001]
  needs: a name, place or look that is chosen to pass for something legitimate
  mistake: 'random\w* (\w+ )?name|hidden attribute'
  unless: 'legit|masquerad|disguis|mimic|pos(e|ing)|look|appear|imperson|blend|pretend|resembl|fake|match'
  accepts: It names itself svchost.exe to pass for a system file.
  rejects: It copies itself to a file with a random name.
- ids: [T1070.004, T1630.002]
  needs: files that are deleted to remove traces; deleting backups is T1490
  requires: '\w*delet|\w*remov|\w*eras|wip|clean|clear|purg|unlink|del\b|rm\b|rmdir|rd\b|shred|destr|uninstall|overwrit|melt|rid of|discard|kill|movefileex|cover|eliminat|traces?\b|disappear|vanish|dispos'
  mistake: 'shadow ?cop|shadows|event logs?|registry (key|value)'
  unless: 'files?\b|itself|self|director|folder|\w+\.(exe|dll|bat)|binar|executable|payload|script|tool|artifact'
  accepts: It deletes its own executable after running.
  rejects: It deletes the volume shadow copies.
- ids: [T1070.001]
  needs: Windows event logs that are cleared
  requires: '\w*log|wevtutil|event|evtx'
  mistake: '(reads?|quer\w+|writes? to|collects?) (\S+ ){0,3}event ?log'
  unless: 'clear|delet|remov|wip|eras|cl\b'
  accepts: It clears the Security log.
  rejects: It reads the Windows event logs.
- ids: [T1070.006]
  needs: a file's times that are changed
  requires: '\w*time|date|touch'
  mistake: 'compil\w+ time|link\w* time|(reads?|gets?|checks?|quer\w+) (\S+ ){0,3}time'
  unless: 'stomp|modif|chang|set|alter|forg|fake|fals|tamper|overwr|spoof|manipul'
  accepts: It copies the timestamps of kernel32.dll to its own file.
  rejects: It reads the timestamps of files.
- ids: [T1112]
  needs: a registry key or value that is written or deleted; reading is T1012
  mistake: 'read|quer|enumerat|check|regquery|regopen|regenum|regget|look|retriev'
  unless: '\w*(modif|writ|wrote|creat|delet|set|add)|chang|stor|sav|remov|alter|edit|updat|disabl|enabl|manipul|install|insert|plac|put|import|overwr|config|persist|tamper|patch|clear|hid|keep'
  accepts: It sets a registry value that holds its configuration.
  rejects: It reads a registry key to learn the Windows version.
- ids: [T1562.001, T1629.003]
  needs: a security tool that is stopped, blinded or changed; only looking for one is discovery
  mistake: 'check|enumerat|list|quer|look|search|detect|identif|discover'
  unless: '\w*disabl|stop|\w*kill|terminat|exclu|patch|bypass|\w*hook|uninstall|remov|delet|tamper|turn|switch|modif|block|suspend|shut|blind|impair|unload|deactivat|prevent|clos|chang|set|add|whitelist|allow|end|neutral|interfer|evad|overwr|lower|circumvent|defeat|disarm|inhibit|suppress|silenc|manipul|alter|disrupt|crippl|weaken|halt|off\b'
  accepts: It turns off Windows Defender.
  rejects: It checks whether antivirus tools such as Windows Defender are running.
- ids: [T1562.004]
  needs: a firewall that is turned off or whose rules are changed
  requires: '\w*firewall|netsh|ip6?tables|nft|ufw|pfctl|\w*fw|ports?\b|rule|filter|traffic|connection'
  accepts: It adds a firewall rule for itself with netsh.
  rejects: It disables Windows Defender.
- ids: [T1564.001]
  needs: a file or folder that is marked or named as hidden
  requires: '\w*hid|attrib|\w*attribute|dot\b|period|conceal|invisib|chflags|prefix|prepend|leading|recycle|\w*[ /"“`]\.\w'
  mistake: 'hidden window|windowstyle|sw_hide'
  unless: 'file|folder|director|attrib'
  accepts: It sets the hidden attribute on its folder.
  rejects: It runs PowerShell in a hidden window.
- ids: [T1564.003]
  needs: a window that is hidden from the user
  requires: '\w*window|hid|sw_hide|vbhide|console|headless|invisib|background|visib|silent|conceal|desktop|\w*vnc|uielement|minimi'
  mistake: 'hidden (file|folder|director|attribute)'
  unless: '\w*window\b|windowstyle|console'
  accepts: It starts cmd.exe with SW_HIDE.
  rejects: It keeps its payload in a hidden folder.
- ids: [T1497.001]
  needs: a check of the system for signs of a virtual machine or of analysis; waiting is T1497.003, and a debugger check T1622
  mistake: 'sleep|delay|waits|isdebuggerpresent|debugger|virtualalloc|virtualprotect|(sends?|reports?) (\S+ ){0,6}(c2|server)'
  unless: '\w*vm|virtual(\b|i[sz]|box|pc)|vbox|qemu|(check|detect|look|search|if\b).*(sandbox|analy|environment|tools|process)|emulat|hyper|research|cpu|wine|disk|uptime'
  accepts: It exits when it finds VirtualBox drivers.
  rejects: It sleeps for ten minutes to outlast a sandbox.
- ids: [T1497, T1633, T1633.001]
  needs: a check for a virtual machine, a sandbox or an analyst's machine; a check for a debugger is T1622
  mistake: 'isdebuggerpresent|debugger|virtualalloc|virtualprotect|(sends?|reports?) (\S+ ){0,6}(c2|server)'
  unless: '\w*vm|virtual(\b|i[sz]|box|pc)|vbox|qemu|sandbox|emulat|hyper|analy|research|environment|cpuid|wine|tools|evad|exit|terminat'
  accepts: It exits when it finds VirtualBox drivers.
  rejects: It calls IsDebuggerPresent to check for a debugger.
- ids: [T1622]
  needs: a check for a debugger, or a trick against one
  requires: '\w*debug|\w*dbg|ptrace|tracerpid|breakpoint|ntglobalflag|ida\b|trap|rdtsc|int ?3|p_traced|analysis|\w*informationprocess|\w*informationthread'
  mistake: 'sedebugprivilege|debug (symbols?|information|directory|path|build)|pdb'
  unless: '\w*debugger|anti-?debug'
  accepts: It exits if a debugger is attached.
  rejects: It enables SeDebugPrivilege.
- ids: [T1553.002]
  needs: code signed with a certificate that was made, bought or stolen
  requires: 'sign|cert|authenticode|developer id|notari'
  mistake: 'unsigned|(verif\w+|checks?) (\S+ ){0,3}signature|tls|ssl'
  unless: 'signed|signing|stolen'
  accepts: It is signed with a stolen certificate.
  rejects: It verifies the signature and certificate of its updates.
- ids: [T1014]
  needs: the system itself subverted, to hide files, processes or connections
  requires: '\w*kit|preload|hook|hid|conceal|dkom|intercept|unlink|stealth|mask|filter|invisib|patch'
  mistake: 'hidden (attribute|window|folder)'
  unless: 'rootkit|hook|kernel|driver'
  accepts: Its kernel module hooks getdents to hide its files.
  rejects: It installs a kernel driver.
- ids: [T1221]
  needs: a document that loads a template or other content from elsewhere
  requires: '\w*template|remote|external|dot[mx]?\b|url|smb|http|inject|retriev|download'
  accepts: The document fetches a remote template.
  rejects: The Word document contains a malicious macro.

# Credentials and collection
- ids: [T1003.001]
  needs: credentials taken from the memory of LSASS
  mistake: 'browser|chrome|firefox|keystroke|keylog|phishing|sam\b|ntds|etc/shadow'
  unless: 'lsa|mimikatz|memory|sekurlsa|lazagne|procdump|wce|credential editor|logon|windows'
  accepts: It takes logon passwords from the memory of lsass.exe.
  rejects: It dumps credentials from the SAM hive.
- ids: [T1003]
  needs: credentials taken from the operating system, not from a browser or the keyboard
  mistake: 'browser|chrome|firefox|keystroke|keylog|phishing'
  unless: 'lsa|mimikatz|memory|sam\b|ntds|hash|dump|sekurlsa|lazagne|windows|system|os\b'
  accepts: It dumps the memory of lsass.exe.
  rejects: It steals passwords and credentials saved in Chrome.
- ids: [T1003.002]
  needs: password hashes taken from the Security Account Manager
  requires: '\w*sam|security accounts? manager|hive|hash|\w*dump|registry|local|mimikatz'
  mistake: 'lsass'
  unless: '\w*sam|security account|hive'
  accepts: It saves the SAM hive with reg save.
  rejects: It dumps credentials from LSASS memory.
- ids: [T1555.003]
  needs: credentials taken from a web browser's store
  requires: '\w*browser|\w*chrom|firefox|edge|opera|safari|brave|mozilla|explorer|ie\b|yandex|login data|logins\.json|key[34]\.db|signons|nss3|pk11|web|lazagne|vivaldi|local state|outlook|nirsoft'
  mistake: 'history|bookmark|user[- ]agent'
  unless: 'password|credential|login|logon|secret|cookie|card'
  accepts: It decrypts the passwords in Chrome's Login Data.
  rejects: It collects the browser's history and bookmarks.
- ids: [T1552.001]
  needs: credentials sought in files
  mistake: 'lsass|keystroke|keylog'
  unless: 'file|config|lazagne|stor'
  accepts: It reads passwords from FileZilla's configuration file.
  rejects: It dumps passwords and credentials from LSASS.
- ids: [T1110, T1110.001, T1110.003]
  needs: passwords that are guessed or tried in bulk
  requires: '\w*brut|guess|spray|dictionar|list|tr(y|ies|ied)|attempt|\w*crack|default|common|weak|fail|stuff|combination|hydra|hard-?coded|predefined|wordlist|repeated|many|thousands|lockout'
  accepts: It tries a list of common passwords over SSH.
  rejects: It steals the passwords of user accounts.
- ids: [T1056.001, T1417.001]
  needs: keystrokes that are recorded
  requires: '\w*key|typ(e[ds]|ing)|input|\w*hook|press|stroke|text|enter'
  mistake: 'keyboard (layout|language)|getkeyboardlayout|sendkeys|keybd_event|(registry|encryption|private) keys?'
  unless: 'key ?-?log|keystroke|key ?press|\w*keystate|hook|typed|captur|record|log'
  accepts: It records what the user types.
  rejects: It checks the keyboard layout.
- ids: [T1113, T1513]
  needs: an image or a recording of the screen
  requires: '\w*screen|desktop|display|\w*blt|bitmap|snapshot|getdc|getdibits|printwindow|xwd|xgetimage|mediaprojection|monitor|window|vnc|image|picture'
  mistake: 'resolution|screen size|webcam|camera|screensaver|locks? the screen'
  unless: 'screen ?-?(shot|cap|grab|record)|bitblt|(captur|record|stream|image|picture)\w* (\S+ ){0,4}(screen|desktop)\b([^ ]|$| [^rs])|desktop'
  accepts: It saves a screenshot every minute.
  rejects: It reads the screen resolution.
- ids: [T1115, T1414]
  needs: the clipboard being read or changed
  requires: '\w*clip|\w*paste|copie[ds]|copy'
  accepts: It watches the clipboard for wallet addresses.
  rejects: It captures keystrokes and data that the user enters.
- ids: [T1123, T1429]
  needs: sound that is recorded
  requires: '\w*audio|mic|sound|voice|wave?|record|call|conversation|listen|speech|eavesdrop|skype|voip'
  accepts: It records from the microphone.
  rejects: It captures pictures with the webcam.
- ids: [T1125, T1512]
  needs: pictures or video taken with a camera
  requires: '\w*cam|video|photo|picture|capcreate|avicap|image|movie'
  accepts: It takes pictures with the webcam.
  rejects: It captures screenshots of the desktop.
- ids: [T1560, T1560.001]
  needs: collected data that is compressed or encrypted before it is sent
  mistake: 'extracts|unpacks|decompress|unzips|ransom|(arrives|delivered|distributed)'
  unless: 'exfil|collect|stolen|stag|before|prior|upload|compress(es|ed|ing)?\b|archiv(es|ed|ing)|creat'
  accepts: It zips the stolen documents before sending them.
  rejects: It extracts its payload from a RAR archive.
- ids: [T1074, T1074.001]
  needs: collected data gathered in one place before it is sent
  mistake: '(drops?|downloads?|copies|writes) (\S+ ){0,2}(itself|payload|executable|dll)|(second|next)[- ]stage'
  unless: 'exfil|collect|stolen|staging|staged|result|output|log|captur|harvest|data|information'
  accepts: It gathers the stolen files in a temporary folder.
  rejects: It drops its payload in the temp directory.

# Discovery
- ids: [T1012]
  needs: a registry key or value that is read; writing is T1112
  mistake: 'writes|sets|creates|adds|modifies|deletes|regset|regcreate|reg(\.exe)? add'
  unless: '\w*(quer|read|enum|open)|check|get|regget|retriev|look|search|obtain|gather|collect|determin|list|access|exist|find|identif|verif|load|scan|extract|fetch'
  accepts: It reads the ProductName registry value.
  rejects: It writes a value to the registry.
- ids: [T1057, T1424]
  needs: running processes that are listed or searched
  mistake: '(creates|starts|spawns|launches) (\S+ ){0,2}process|createprocess'
  unless: '\w*list|\w*enum|running|snapshot|process32|search|find|check|look|discover|information|identif|ps\b|pid'
  accepts: It lists the running processes.
  rejects: It creates a new process.
- ids: [T1083, T1420]
  needs: files or folders that are listed or searched
  mistake: '(creates|writes|drops|deletes) (\S+ ){0,3}(file|director|folder)'
  unless: '\w*(list|enum|find)|search|check|look|scan|walk|travers|recurs|discover|dir\b|exist|iterat|identif|brows|information|monitor|each|every|all\b|extension'
  accepts: It searches each drive for documents.
  rejects: It creates a directory and writes a file there.
- ids: [T1016, T1422]
  needs: the host's own network settings being read, such as its addresses or adapters
  mistake: '(connects?|beacons?) to|contacts|hard-?coded ip'
  unless: 'config|adapter|mac\b|interface|gateway|(external|public|local|victim|host|own|its|machine|system)\S* (\S+ )?ip|proxy|route|arp|domain name|collect|gather|obtain|determin|check|discover|learn|find|geoloc|ipify|network (information|setting)'
  accepts: It reads the MAC address of each adapter.
  rejects: It connects to a hard-coded IP address.
- ids: [T1046, T1423]
  needs: other hosts probed for open ports or services
  requires: '\w*scan|prob|sweep|swept|nmap|enumerat|discover|open|identif|check|search|look|find|recon|test|list|detect|gather|map'
  accepts: It scans the subnet for port 445.
  rejects: It connects to a network service on port 8080.
- ids: [T1518.001, T1418.001]
  needs: a look for security software; stopping it is impairing defences
  mistake: 'disables|turns off|exclusion|uninstalls'
  unless: 'check|\w*enum|\w*list|quer|look|search|detect|identif|discover|find|found|install(ed)|running|presen|if\b|scan|determin|depending|whether|collect|gather'
  accepts: It asks WMI which antivirus is installed.
  rejects: It disables the antivirus software.

# Command and control, exfiltration, and access
- ids: [T1071.001, T1437.001]
  needs: command traffic carried over HTTP, HTTPS or WebSocket
  mistake: 'raw (tcp|socket)|icmp|irc\b|smtp|ftp\b|dns (tunnel|txt|quer)|custom (binary |tcp )?protocol|over (tcp|udp|dns)'
  unless: '\w*http|web|get\b|post\b|url|wininet|user[- ]agent|cookie|443|80\b'
  accepts: It polls its server with HTTP GET requests.
  rejects: It talks to its C2 server over a raw TCP socket.
- ids: [T1071.004]
  needs: commands or data carried inside DNS messages, not only a name being resolved
  requires: '\w*dns|txt|doh\b|subdomain|name ?server|53\b|iodine|label|records?\b'
  mistake: 'resolv|looks? up|lookup|gethostbyname|getaddrinfo'
  unless: 'tunnel|txt|encod|subdomain|label|exfil|commands|over dns|via dns|through dns|data|channel|doh|over[- ]https|communicat|protocol'
  accepts: It receives commands in DNS TXT records.
  rejects: It resolves its C2 domain with a DNS lookup.
- ids: [T1095]
  needs: command traffic below the application layer, such as raw TCP, UDP or ICMP
  mistake: 'https?\b|smtp|ftp\b'
  unless: '\w*tcp|udp|icmp|\w*sock|raw|custom|binary|transport|layer|ping'
  accepts: It sends commands over a raw TCP socket.
  rejects: It communicates with its C2 server over the HTTP protocol.
- ids: [T1571, T1509]
  needs: a protocol on a port that is not its usual one
  requires: '\w*port|tcp|udp|\d{2,5}\b'
  mistake: 'https\b.{0,30}(port |:)443\b|http\b.{0,30}(port |:)80\b'
  unless: 'non-?standard|unusual|uncommon|mismatch|custom|raw|instead|rather|plain|unencrypted|ports|\d{4,5}\b|http\b.*443'
  accepts: It speaks HTTP on port 8443.
  rejects: It connects over HTTPS on port 443.
- ids: [T1573, T1573.001, T1573.002, T1521, T1521.001, T1521.002]
  needs: command traffic that is encrypted; encrypted files or strings are other techniques
  mistake: 'ransom|(victim|user)\S* (files|documents)|encrypts (\w+ )?(files|documents)|(its|embedded|own) (strings|configuration|payload|resource)|strings are'
  unless: 'c2|c&c|command|traffic|communicat|network|server|channel|sen[dt]|transmi|messag|packet|beacon|request|respons|exfil|connect|session|upload|download'
  accepts: It encrypts its C2 traffic with AES.
  rejects: It encrypts the victim's files with AES and RSA.
- ids: [T1132, T1132.001]
  needs: command traffic that is encoded; encoded strings or files are T1027
  mistake: '(its|embedded|own) (strings|configuration|payload|resource)|strings are|encoded (powershell|strings)'
  unless: 'c2|c&c|traffic|communicat|network|server|channel|sen[dt]|transmi|messag|packet|beacon|request|respons|exfil|connect|upload|http|dns'
  accepts: It base64-encodes what it sends to the server.
  rejects: Its strings are encoded with base64.
- ids: [T1105, T1544]
  needs: a file brought onto the host from outside; a file dropped from the sample's own body is not
  mistake: 'embedded|from (its|the) (own )?(resource|overlay|body)|copies itself|(uploads|sends|exfiltrates) (\S+ ){0,3}(files|documents|data) to'
  unless: '\w*download|fetch|retriev|pull|receiv|url|http|from (\S+ ){0,3}(c2|server|remote)|transfer|curl|wget|hosted|embedded (link|address)|to (\S+ ){0,2}(victim|compromised|infected|target)'
  accepts: It downloads a second stage and runs it.
  rejects: It drops an additional payload embedded in its resources.
- ids: [T1090, T1090.001, T1090.002]
  needs: traffic relayed through another system; reading the proxy settings is discovery
  mistake: '(reads?|quer\w+|checks?|collects?|retrieves?) (\S+ ){0,4}proxy (setting|config)'
  unless: 'relay|rout|forward|through|tunnel|socks|via|us(e|ing)|communicat|connect'
  accepts: It relays the operator's traffic as a SOCKS proxy.
  rejects: It reads the system's proxy settings.
- ids: [T1102, T1102.001, T1102.002, T1481]
  needs: a legitimate outside service that carries commands, payloads or the server's address
  mistake: '(its|own|hard-?coded|attacker-controlled) (c2 |web )?(server|domain)'
  unless: 'legit|service|git|paste|telegram|discord|twitter|google|drive|dropbox|slack|social|blog|cloud|forum|youtube|profile|dead[- ]?drop|public|site|page|platform|api\b'
  accepts: It takes commands from a Telegram bot.
  rejects: It receives commands from its own web server.
- ids: [T1568.002, T1637.001]
  needs: domain names that are computed, not a fixed list
  requires: 'dga|generat|algorithm|comput|random|seed|deriv|calculat|construct|nxdomain|entropy|build|creat'
  accepts: It derives new domains from the date.
  rejects: It holds a list of three C2 domains.
- ids: [T1219, T1219.002, T1663]
  needs: a legitimate remote access product; the sample's own backdoor is not one
  mistake: 'remote access trojan|is a (rat|backdoor)|reverse shell'
  unless: 'legit|commercial|anydesk|teamviewer|\w*vnc|screenconnect|netsupport|atera|splashtop|ammyy|logmein|rmm|rms|software|tool'
  accepts: It installs AnyDesk for remote access.
  rejects: The sample is a remote access trojan.
- ids: [T1041, T1646]
  needs: stolen data sent out over the command channel; contact alone is not exfiltration
  requires: '\w*exfil|\w*sen[dt]|\w*upload|transmi|transfer|post|submi|report|leak|steal|stole|forward|return|relay|deliver|ship|leav|pass|push|collect|harvest|data|information|files|results|back\b|shar|retriev|siphon|export|theft|output|credential|details|(beacon|request|message|packet|check-in)s? (\S+ ){0,3}(contain|includ|carr|hold)'
  mistake: 'downloads|receives|heartbeat|keep-?alive|for (new )?(commands|tasks)'
  unless: 'exfil|upload|stole|steal|collect|harvest|result|output|information|(send|sent|post|transmit)\w* (\S+ ){0,4}(data|files?|logs?|details|screenshots?|\w*names?|versions?|credentials|passwords|contents?|list|back)\b|(data|files|details|credentials) (\S+ ){1,3}(sent|posted|transmitted)'
  accepts: It uploads the stolen files to its C2 server.
  rejects: It sends a heartbeat to its C2 server and waits for commands.
- ids: [T1567, T1567.002]
  needs: stolen data sent to a legitimate web service
  mistake: 'download|fetch|hosted'
  unless: 'exfil|upload|sen[dt]|stole|steal|post|transfer|cop'
  accepts: It uploads the archive to Dropbox.
  rejects: It downloads its payload from Dropbox cloud storage.
- ids: [T1566.001]
  needs: a file delivered as an attachment to a message
  mistake: 'links?\b|urls?\b'
  unless: 'attach|document|file|archive|zip|pdf|doc|lnk|macro|excel|word'
  accepts: The email carries a macro document as an attachment.
  rejects: The phishing email holds a link to a fake login page.
- ids: [T1566.002]
  needs: a link delivered in a message
  requires: '\w*link|url|http|click|site|page|href|domain|redirect|qr|button|hosted|download|address'
  accepts: The email links to a fake invoice page.
  rejects: The spearphishing email has a Word attachment.
- ids: [T1021.001]
  needs: a logon to another host over Remote Desktop
  requires: '\w*rdp|remote ?desktop|mstsc|3389|terminal serv|rds\b|tscon|termsrv|fdenyts'
  accepts: They moved to the file server over RDP.
  rejects: They moved laterally to remote hosts over SSH.
- ids: [T1091, T1458]
  needs: the sample copied to removable media in order to spread
  mistake: '(steals?|collects?|lists?|enumerates?) (\S+ ){0,5}(usb|removable)'
  unless: 'itself|spread|infect|propagat|autorun|replicat|worm|cop'
  accepts: It copies itself to each USB drive.
  rejects: It collects documents from removable USB drives.

# Impact
- ids: [T1486, T1471]
  needs: the victim's data encrypted to deny access to it
  mistake: 'c2|traffic|communicat|(its|embedded|own) (strings|config|payload)|strings|before (exfil|send|upload)|stolen|decrypts'
  unless: 'ransom|extension|lock|extort|encrypt\w* (\S+ ){0,3}(files|documents|drives|disks|shares)( [^b]|[^ ]|$)|file encryption'
  accepts: It encrypts the user's documents and leaves a ransom note.
  rejects: It encrypts its C2 traffic with AES.
- ids: [T1485, T1662]
  needs: the victim's data destroyed; deleting its own files is T1070.004
  mistake: 'deletes? itself|its own (\w+ )?(file|executable|binary)|self-delet|temporary files|shadow cop'
  unless: 'wip|destr|overwr|corrupt'
  accepts: It overwrites the user's files with random bytes.
  rejects: It deletes its own files after running.
- ids: [T1490]
  needs: backups, shadow copies or recovery options that are removed or turned off
  requires: '\w*shadow|\w*vss|back ?-?up|\w*recover|\w*restor|bcdedit|wbadmin|snapshot|repair|reagentc|recycle|boot|time machine'
  mistake: '(creates?|lists?) (\S+ ){0,3}shadow'
  unless: 'delet|remov|disabl|resiz|wip'
  accepts: It deletes the shadow copies.
  rejects: It creates a volume shadow copy with vssadmin.
- ids: [T1489]
  needs: services or processes that are stopped
  requires: '\w*stop|\w*kill|\w*terminat|disabl|halt|shut|end|clos|delet|controlservice|suspend|paus|turn|restart'
  accepts: It stops the SQL services before encrypting.
  rejects: It creates and starts a service.
- ids: [T1496, T1496.001]
  needs: the victim's resources put to work, as in mining; stealing a wallet is not that
  requires: '\w*min(e|ing)|xmr|stratum|pool|\w*jack|hashrate|cryptonight|randomx|resource|bandwidth|cpu|gpu|proxyware'
  accepts: It mines Monero.
  rejects: It steals cryptocurrency wallets.

# Mobile
- ids: [T1636.004]
  needs: text messages that are read; sending them is T1582
  mistake: 'sendtextmessage|sends? (premium\S* )?(rate )?(sms|text)|send_sms'
  unless: 'read|collect|steal|intercept|receiv|inbox|exfil|access|harvest|monitor|upload|gather|captur|incoming|c2|server|retriev'
  accepts: It reads the SMS inbox.
  rejects: It sends SMS messages to premium numbers.
- ids: [T1417.002]
  needs: a false prompt or overlay that takes what the user enters
  requires: '\w*overlay|fake|phish|prompt|window|\w*view|screen|dialog|pop|form|page|mimic|imperson|inject|ask|request|system_alert|on top|display|masquerad|trick|pos(e|ing)|ui\b|gui\b|notification'
  accepts: It draws a fake login form over banking apps.
  rejects: It captures the user's input by logging keystrokes.
