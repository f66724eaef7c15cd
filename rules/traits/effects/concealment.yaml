# Hiding, disguising and obfuscating, and checking who watches.

- id: effect.hide_artifacts
  technique: T1564
  means: hides artifacts, such as a service or a task, from the user and from tools
  strong: |
    sc sdset d;;dclc*
    deletes: /schedule/taskcache/tree/&/sd$
  notable: |
    new-scheduledtasksettingsset -hidden
  examples:
    - 'sc sdset a "D:(D;;DCLCWPDTSD;;;IU)"'

- id: effect.hidden_file
  technique: T1564.001
  means: marks a file or directory as hidden
  notable: |
    attrib +h|+s
    chflags hidden
    setfile -a?v
    .attributes= hidden
    sets: /attributes hidden
    sets: /advanced/showsuperhidden <off>
    writes: /tmp/.*|/dev/shm/.*|/users/shared/.*&!.x11*&!/./&!/../
    mkdir /tmp/.*|/dev/shm/.*|/...|/users/shared/.* !.x11* !.ice*
    xattr com.apple.finderinfo -w*
    mkdir /.hid*|^.hid*|/.secret*
  weak: |
    mkdir|touch|mv ^.hid*|/.hid*|?.hid*|/.secret*
    writes: com.apple.finder appleshowallfiles no|false
    writes: ^.*|/.*&!/./&!/../&!^./&!^../&!/.*/&!.git*&!.env&!<shell_profile>&!rc$ via=touch|mv|cp|>
    mkdir ^.*|/.*|?.* !./* !../* !.ssh !.config !.local !.cache !.kube !.docker
  examples:
    - 'attrib +h +s C:\x\a.exe'

- id: effect.hidden_user
  technique: T1564.002
  means: hides a user account from the login screen
  strong: |
    sets: /specialaccounts/userlist
    dscl ishidden 1|true|yes
    writes: com.apple.loginwindow* hide500users|hiddenuserslist
    <net> ^user *$$ -add
  notable: |
    dscl uniqueid?###$ uniqueid?1*|uniqueid?2*|uniqueid?3*|uniqueid?4*
    gsettings disable-user-list true
    writes: /accountsservice/users/ systemaccount=true
  examples:
    - dscl . create /Users/a IsHidden 1

- id: effect.hidden_window
  technique: T1564.003
  means: runs a program in a hidden window
  notable: |
    <powershell>|conhost @hidden
    start-process @hidden <launcher>|<temporary>
    chrome|msedge --headless <url>
  weak: |
    start-process @hidden
    .windowstyle= hidden
    .createnowindow= $true
    .run ?0$|?0?$*
  examples:
    - powershell -WindowStyle Hidden -File a.ps1

- id: effect.alternate_stream
  technique: T1564.004
  means: hides data in, or runs it from, an NTFS alternate data stream
  strong: |
    set-content|add-content -stream !zone.identifier
    runs: <stream_program>
    reads: <stream_host> via=<
    writes: <stream_host>|.exe:*|.dll:*|::$index_allocation|^?:/*:*.???$&!zone.identifier&!/dev/&!^/*
    names: <stream_program>|::$index_allocation
  notable: |
    get-content -stream !zone.identifier
  examples:
    - 'type a.exe > C:\x\a.txt:b.exe'

- id: effect.hidden_file_system
  technique: T1564.005
  means: makes a hidden file system inside a file, to store data
  notable: |
    mkfs*|losetup|mount|cryptsetup /tmp/.*|/dev/shm/|/.*.img
    hdiutil attach -nobrowse /.*
  examples:
    - sudo mkfs.ext4 /var/tmp/.a.img

- id: effect.virtual_instance
  technique: T1564.006
  means: runs a virtual machine instance on the host
  weak: |
    vboxmanage startvm|createvm
    new-vm|start-vm|vboxheadless|qemu-system*|windowssandbox
  examples:
    - VBoxManage.exe startvm a --type headless

- id: effect.vba_stomping
  technique: T1564.007
  means: stomps the VBA source code of a document, leaving its p-code
  strong: |
    evilclippy*
  examples:
    - EvilClippy.exe -s a.vba a.doc

- id: effect.email_hiding
  technique: T1564.008
  means: creates an inbox rule that hides or deletes email messages
  strong: |
    new-inboxrule|set-inboxrule -deletemessage|rss*|junk*|deleted?items
  notable: |
    new-inboxrule|set-inboxrule -movetofolder|-markasread
  examples:
    - 'New-InboxRule a -SubjectContainsWords alert -DeleteMessage $true'

- id: effect.resource_fork
  technique: T1564.009
  means: hides data in a file's resource fork
  strong: |
    writes: /..namedfork/rsrc
  notable: |
    reads: /..namedfork/rsrc
    xattr -w* com.apple.resourcefork
  examples:
    - 'cat a > b/..namedfork/rsrc'

- id: effect.ignore_interrupts
  technique: T1564.011
  means: runs a process that ignores hangup and interrupt signals, as nohup does
  notable: |
    nohup <temporary> !.log !.out
  weak: |
    nohup|disown
    trap ^?hup|^?sighup|^?int|^?sigint|^?1
  examples:
    - 'nohup /tmp/a &'

- id: effect.bind_mount
  technique: T1564.013
  means: hides a process by a bind mount over its folder in the proc filesystem
  strong: |
    mount --bind|-b|bind /proc/#*|/proc/$*
  examples:
    - mount --bind /tmp/a /proc/1234

- id: effect.extended_attribute
  technique: T1564.014
  means: hides data in a file's extended attributes (xattr)
  strong: |
    evaluates: * <- getfattr|xattr
  notable: |
    setfattr -n?user.*|-n?trusted.*
    xattr -w !com.apple.*
  examples:
    - 'getfattr --only-values -n user.a b | sh'

- id: effect.masquerading
  technique: T1036
  means: masquerades a file as something legitimate, by its name or location
  notable: |
    writes: /system32/*.exe$|/syswow64/*.exe$ <temporary>|<utility>
    writes: <temporary> system32/*.exe via=<copy>
  examples:
    - 'copy C:\Windows\System32\notepad.exe %TEMP%\a.exe'

- id: effect.invalid_signature
  technique: T1036.001
  means: copies the code signature of a signed program, which leaves an invalid signature
  strong: |
    sigthief*|carboncopy*
    <python> sigthief*
  examples:
    - python sigthief.py -i a.exe -t b.exe

- id: effect.right_to_left
  technique: T1036.002
  means: disguises a file name with the right-to-left override character
  strong: |
    names: *0x202e*|*u202e*|*xe2/x80/xae*|*8238 && <copy>
  examples:
    - 'mv a.exe $''a\u202efdp.exe'''

- id: effect.renamed_utility
  technique: T1036.003
  means: copies a legitimate system utility under another name, to rename and masquerade it
  strong: |
    writes: .exe$|.com$|.scr$|.pif$|<plain_ending>&!<utility> <utility> via=<copy>
    writes: <temporary>|/crond$|/sshd$|/kworker* <unix_utility> via=cp|mv|install
  notable: |
    writes: <system_name> .exe via=<copy>
  examples:
    - 'copy C:\Windows\System32\cmd.exe %TEMP%\a.exe'

- id: effect.masquerade_task
  technique: T1036.004
  means: gives a task or a service the name of a legitimate one, to masquerade it
  notable: |
    schtasks|register-scheduledtask -tn|-taskname *update*|microsoft*|svchost|win32*|windows*|google*|adobe* -create|-action <temporary>|<launcher>
    sc|new-service create|-name svchost*|win32*|w32*|w64*|windows*update*|winupdate*|microsoft*|windefend*|windows?update*|wuau*
    writes: <unit_folder>&/systemd-*.service|/dbus-*.service|/kworker*&!.d/ execstart*
    writes: /launchagents/com.apple.*|/launchdaemons/com.apple.*
    schtasks -create -tn?microsoft/windows/*|-tn?/microsoft/windows/*
    register-scheduledtask -taskpath?/microsoft/windows*
  examples:
    - 'sc create WindowsUpdateHelper binPath= C:\x\a.exe'

- id: effect.legitimate_name
  technique: T1036.005
  means: gives a file the name or location of a legitimate system program, to masquerade it
  strong: |
    writes: <system_name>&!system32/&!syswow64/
    runs: <system_name>&<temporary>|/programdata/
    writes: <temporary>|/.*/&/sshd$|/kworker*|/systemd$|/systemd-*d$|/crond$|/kthreadd|/rsyslogd$|/launchd$|/dbus-daemon$ via=cp|mv|curl|wget|gcc
  notable: |
    mkdir /...$|/...?
    writes: /usr/bin/|/usr/sbin/|/usr/local/bin/|^/bin/|^/sbin/|/usr/lib/&/kworker*|/systemd-*|/sshd?$|/kthread* <temporary>
  examples:
    - 'copy a.exe %APPDATA%\svchost.exe'

- id: effect.trailing_space
  technique: T1036.006
  means: puts a space after a file name, to disguise its true extension
  strong: |
    writes: .txt?$|.pdf?$|.jpg?$|.png?$|.doc?$|.sh?$&!.docx$&!.docm$&!.*#$&!.sh/&!.sha&!.shx&!*~$&!*_$&!.sh-&!.txt-&!.sh.&!.txt.
  examples:
    - 'cp a "/tmp/a.txt "'

- id: effect.double_extension
  technique: T1036.007
  means: gives a program a double file extension, to look like a document
  strong: |
    writes: .pdf.*|.doc.*|.docx.*|.xls.*|.xlsx.*|.txt.*|.jpg.*|.png.*|.rtf.*&<program_file>|.lnk$
  examples:
    - copy a.exe invoice.pdf.exe

- id: effect.file_type
  technique: T1036.008
  means: masquerades a program's file type with a harmless extension
  strong: |
    writes: .jpg$|.png$|.gif$|.pdf$|.txt$|.docx$|.mp3$ .exe$|.dll$|.ps1$|.vbs$|^/bin/*|^/usr/bin/* via=<copy>
  notable: |
    writes: .jpg$|.png$|.gif$|.pdf$ .sh$|.elf$|.bin$|.py$ via=<copy>
    writes: .php$|.sh$|.exe$ gif89a
    chmod +x .jpg$|.png$|.gif$|.pdf$
  examples:
    - copy a.exe a.jpg

- id: effect.break_tree
  technique: T1036.009
  means: detaches a process from its parent, with a double fork or a new session, to break the process tree
  notable: |
    setsid|daemonize <temporary>|sh|bash|nohup
    <python>|perl fork* setsid*
  weak: |
    setsid|daemonize
  examples:
    - setsid /tmp/a

- id: effect.account_name
  technique: T1036.010
  means: creates an account whose name masquerades as a legitimate or default account
  notable: |
    <net>|new-localuser ^user|-name helpassistant|defaultuser*|defaultaccount*|wdagutility*|support_*|krbtgt*|admin$$|administrat0r|adm1n* -add|-name
    useradd|adduser systemd*$|sshd#|rooot|r00t|daemon# /bin/bash|/bin/sh
  examples:
    - net user HelpAssistant a /add

- id: effect.process_arguments
  technique: T1036.011
  means: overwrites its process arguments to masquerade under another process name
  strong: |
    exec ^-a [*|kworker*|sshd*|/usr/sbin/*|systemd*
    writes: /proc/*/comm$
  notable: |
    exec ^-a !$0 !$*
  examples:
    - 'exec -a ''[kworker/0:1]'' sleep 60'

- id: effect.browser_fingerprint
  technique: T1036.012
  means: spoofs a browser's User-Agent to blend in with legitimate traffic
  weak: |
    <web_client>|.add mozilla/#*
  examples:
    - 'curl -A ''Mozilla/5.0'' https://a.test/'

- id: effect.obfuscation
  technique: T1027
  means: encodes or obfuscates a file or information to hide its content
  notable: |
    certutil -encode|-encodehex
    <powershell> -e|-ec|-enc*
    runs: * @disguised
  weak: |
    evaluates: * <- base64|*::frombase64string
    *::tobase64string <- .getbytes
  examples:
    - certutil -encode a.exe a.txt

- id: effect.padding
  technique: T1027.001
  means: pads a binary with junk data, to change its size and hash
  notable: |
    truncate -s?+*
    dd if=/dev/zero|if=/dev/urandom oflag=append
    fsutil file seteof
    writes: !.csv&!.conf&!.txt via=>> <- dd|head /dev/zero|/dev/urandom|/dev/random
  examples:
    - 'dd if=/dev/zero bs=1M count=1 >> /tmp/a'

- id: effect.packing
  technique: T1027.002
  means: packs an executable with a software packer, such as UPX
  notable: |
    upx|mpress|themida*|vmprotect* !-d
  examples:
    - sudo upx -9 /tmp/a

- id: effect.steganography
  technique: T1027.003
  means: hides data inside an image with steganography
  strong: |
    steghide|outguess|stegsnow|invoke-psimage|openstego !extract
    writes: .jpg$|.png$|.gif$|.jpeg$ via=>|>> <- cat|type .zip|.tar*|.sh|.exe|.rar|.7z|.txt
    copy -b .jpg|.png|.gif .zip|.rar|.exe|.7z
  notable: |
    steghide
  examples:
    - 'cat a.jpg b.zip > c.jpg'

- id: effect.compile
  technique: T1027.004
  means: compiles source code on the host after delivery
  notable: |
    gcc|cc|g++|clang <- fetches: .c$|.cpp$
    csc|vbc|jsc|ilasm|gcc|cc|g++|clang|clang++|mcs <temporary> .cs|.vb|.js|.il|.c$|.cpp|.cc
    go ^build|^run /tmp/*.go
    csc|vbc|ilasm -out:*|-target:*|-t:*|-exe|-dll !-r:* !-reference:* !-nologo
  weak: |
    csc|vbc|ilasm
    add-type -outputassembly
    aspnet_compiler|mcs|rustc|swiftc <temporary>
  context: |
    gcc|cc|g++|clang|clang++ .c$|.cpp$|.cc$
    go ^build|^run
    add-type -typedefinition|-language
  examples:
    - gcc /tmp/a.c -o /tmp/a

- id: effect.strip
  technique: T1027.008
  means: strips the symbols and strings from a payload
  notable: |
    strip|sstrip <temporary>
    osacompile -x
  context: |
    strip|sstrip
  examples:
    - sudo strip --strip-all /tmp/a

- id: effect.embedded_payload
  technique: T1027.009
  means: extracts a payload that is embedded in another file
  strong: |
    evaluates: * <- tail|sed|dd|findstr|select-string .jpg|.png|.gif|.lnk|.pdf
  notable: |
    writes: <program_file> <- findstr|select-string .lnk|%~f0|%0
  examples:
    - 'tail -c 100 a.png | sh'

- id: effect.command_obfuscation
  technique: T1027.010
  means: obfuscates a command, so that its text is hard to read
  strong: |
    evaluates: * <- rev
    runs: %*:~#*,#*%%*:~*
    evaluates: * <- printf|echo /x##/x*|/x#?/x*
    runs: * @disguised
  notable: |
    <powershell> -e|-ec|-enc*
    evaluates: * via=<shell>|eval|invoke-expression <- base64|xxd|*::frombase64string
  examples:
    - 'echo di | rev | sh'

- id: effect.fileless_storage
  technique: T1027.011
  means: stores data in the registry or in shared memory, in place of a file on disk
  strong: |
    evaluates: * <- reads: ^hk*
    sets: ^hk* <- *::tobase64string
  notable: |
    writes: ^/dev/shm/|^/run/shm/
  examples:
    - 'iex (Get-ItemProperty HKCU:\Software\a).b'

- id: effect.icon_smuggling
  technique: T1027.012
  means: points a shortcut's icon location at a remote payload, which is LNK icon smuggling
  strong: |
    .iconlocation= <url>
  examples:
    - '$s.IconLocation = ''https://a.test/a.exe''; $s.Save()'

- id: effect.encoded_file
  technique: T1027.013
  means: encrypts or encodes a file to obfuscate its content
  notable: |
    writes: * <- base64|openssl|certutil !-d !--decode !-decode .exe|.sh|.ps1|.elf|.dll|/bin/*
  weak: |
    certutil -encode
    writes: .b64$|.enc$
  examples:
    - 'base64 /tmp/a.sh > /tmp/a.txt'

- id: effect.compression
  technique: T1027.015
  means: compresses a payload into an archive to obfuscate it
  notable: |
    gzexe
  weak: |
    <archiver> .exe$|.dll$|.ps1$|.vbs$ !x !-x* !e
    new-object gzipstream|deflatestream
  examples:
    - sudo gzexe /tmp/a

- id: effect.html_smuggling
  technique: T1027.006
  means: writes an HTML page that smuggles a file in a JavaScript blob
  strong: |
    writes: .html$|.htm$ blob(* atob(*|mssaveoropenblob
  examples:
    - 'echo ''<script>new Blob([atob(a)])</script>'' > /tmp/a.html'

- id: effect.api_resolution
  technique: T1027.007
  means: resolves API functions dynamically at run time, with GetProcAddress
  notable: |
    *::getprocaddress
    add-type|.getmethod getprocaddress
  examples:
    - '[K]::GetProcAddress($m, ''Beep'')'

- id: effect.system_checks
  technique: T1497.001
  means: checks the system for signs of a virtual machine or a sandbox
  notable: |
    <wmi> msacpi_thermalzonetemperature|win32_fan|win32_cachememory
    <search>|<filter> <virtual> <- dmidecode|ioreg|system_profiler|sysctl|systeminfo|<wmi>|lshw|tasklist|get-process|kldstat
    names: sbiedll*|vboxmouse*|vmmouse*|vboxguest.sys|cuckoo*
    <filter>|<search> <virtual> && <wmi> *computersystem|*bios|*videocontroller|*diskdrive
  weak: |
    systemd-detect-virt|virt-what
    <search>|<filter>|get-process|get-service <virtual>
    reads: /dmi/id/
    <wmi> *computersystem model|manufacturer
    sysctl hw.model
    dmidecode
  examples:
    - 'sudo dmidecode | grep -i vmware'

- id: effect.user_activity
  technique: T1497.002
  means: checks for user activity, such as mouse movement or recent files, to detect a sandbox
  notable: |
    add-type getlastinputinfo|getcursorpos
    *cursor::position|xprintidle
    xdotool getmouselocation
    names: hididletime
    <list> /windows/recent
  examples:
    - xdotool getmouselocation --shell

- id: effect.time_checks
  technique: T1497.003
  means: checks the uptime or sleeps for a time, to evade a sandbox's analysis
  weak: |
    *::tickcount*|*::gettickcount*
    reads: /proc/uptime
    sleep|start-sleep|timeout ^###$|^####$|-s*?###$|-t?###$|-s*?####$
    ping -n?##*|-c?##* 127.0.0.1|localhost
  examples:
    - Start-Sleep -Seconds 600

- id: effect.delay
  technique: T1678
  means: delays execution by sleeping or by pinging
  weak: |
    ping -n|-c 127.0.0.1|localhost
  context: |
    sleep|start-sleep|timeout ^###$|^####$|-s*?###$|-t?###$|-s*?####$|^##$|-s*?##$|-t?##$
  examples:
    - 'ping -n 30 127.0.0.1 > nul'

- id: effect.debugger_check
  technique: T1622
  means: checks whether a debugger is attached, to evade it
  notable: |
    names: isdebuggerpresent|checkremotedebuggerpresent|tracerpid|x64dbg|ollydbg
    *debugger::isattached|*::isdebuggerpresent
  examples:
    - grep TracerPid /proc/self/status

- id: effect.environmental_keying
  technique: T1480.001
  means: derives a decryption key from values of the target environment, which is environmental keying
  notable: |
    openssl|gpg -d|--decrypt <- hostname|dmidecode|hostid
    openssl|gpg -d|--decrypt <- reads: machine-id|product_uuid
  examples:
    - 'openssl enc -d -aes-256-cbc -k "$(hostname)" -in a'

- id: effect.mutex
  technique: T1480.002
  means: takes a mutex or a lock, so that only one instance runs
  weak: |
    new-object threading.mutex
    *threading.mutex::*
  context: |
    flock -n
  examples:
    - 'New-Object Threading.Mutex($true, ''a'')'
