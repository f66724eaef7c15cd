# Gaining rights, and running within another program.

- id: effect.setuid
  technique: T1548.001
  means: sets the setuid or setgid bit on a file, or seeks files that have it
  strong: |
    chmod u+s|+s|u+xs|4###|6### /bin/bash|/bin/sh|/bin/dash|/tmp/|/dev/shm/|/find|/python*|/vim|*bash
    setcap cap_setuid*
  notable: |
    chmod u+s|+s|u+xs|u+sx|ug+s|g+xs|^4###|?4###$|^6###
    find -perm -4000|-2000|-6000|4000|-u=s|-g=s|/u=s|+4000
    getcap -r
  weak: |
    chmod g+s
  examples:
    - chmod u+s /tmp/a

- id: effect.uac_bypass
  technique: T1548.002
  means: bypasses or disables User Account Control (UAC) to elevate privileges
  strong: |
    sets: ms-settings|mscfile|/classes/folder|/classes/exefile|launcher.systemsettings|/classes/appx*&/shell/*/command
    sets: hkcu/environment/windir|hkcu/environment/systemroot|/app?paths/control.exe
    akagi*|uacme*|invoke-*uac*|bypass-uac
    mkdir|md|new-item windows?/system32
  notable: |
    fodhelper|computerdefaults|sdclt|wsreset
    sets: enablelua|consentpromptbehavioradmin|promptonsecuredesktop <off> @hidden
    sets: uacdisablenotify <on>
    eventvwr|eventvwr.msc|slui|changepk|compmgmtlauncher && sets: hkcu/software/classes/
    schtasks -run silentcleanup
  weak: |
    sets: enablelua|consentpromptbehavioradmin|promptonsecuredesktop <off>
  examples:
    - reg add HKCU\Software\Classes\ms-settings\shell\open\command /d cmd.exe

- id: effect.sudo
  technique: T1548.003
  means: changes the sudoers file or uses sudo caching to elevate privileges
  strong: |
    writes: /sudoers* timestamp_timeout=-1|!tty_tickets|?tty_tickets
  notable: |
    writes: /sudoers* nopasswd* !vagrant
    sudo ^-l$|^-ll$|-u?-1
    reads: /etc/sudoers$ via=cat|less|more
    writes: /sudoers* via=vi|vim|nano|ee
    sudo ^vi|^vim|^less|^man|^awk|^find|^nmap|^env|^gdb|^perl|^ruby|^tar :!*sh|:shell|/bin/sh$|/bin/bash$|system(*sh
  weak: |
    writes: /sudoers*
    visudo
  examples:
    - 'echo ''Defaults timestamp_timeout=-1'' >> /etc/sudoers'

- id: effect.elevation_prompt
  technique: T1548.004
  means: prompts the user for credentials to execute with administrator privileges
  notable: |
    osascript with?administrator?privileges
    security execute-with-privileges
  examples:
    - 'osascript -e ''do shell script "id" with administrator privileges'''

- id: effect.tcc
  technique: T1548.006
  means: manipulates the Transparency, Consent and Control (TCC) database of permissions
  strong: |
    writes: tcc.db
  notable: |
    sqlite3 tcc.db
    tccutil reset
  examples:
    - 'cp a.db "/Library/Application Support/com.apple.TCC/TCC.db"'

- id: effect.token_theft
  technique: T1134.001
  means: duplicates and impersonates the access token of another process
  strong: |
    invoke-tokenmanipulation|get-system|incognito*|*::impersonateloggedonuser|*::duplicatetoken*
    names: token::elevate|impersonate_token|impersonatenamedpipeclient
  notable: |
    add-type duplicatetoken*
    add-type impersonateloggedonuser
  examples:
    - Invoke-TokenManipulation -ImpersonateUser -Username a

- id: effect.process_with_token
  technique: T1134.002
  means: creates a process with the access token of another user
  strong: |
    add-type createprocesswithtoken*
    *::createprocesswithtoken*|runascs*|invoke-runas*|nsudo*|advancedrun
  notable: |
    add-type createprocessasuser*
    start-process -credential @hidden
  weak: |
    runas -user:*
    start-process -credential
  examples:
    - RunasCs.exe a b cmd.exe

- id: effect.make_token
  technique: T1134.003
  means: makes a logon token from credentials and impersonates the user
  notable: |
    runas -netonly
    add-type logonuser*
    *::logonuser*|invoke-userimpersonation
  examples:
    - 'runas /netonly /user:corp\a cmd'

- id: effect.parent_spoofing
  technique: T1134.004
  means: spoofs the parent process ID (PPID) of a new process
  strong: |
    names: proc_thread_attribute_parent_process|-ppid !-o !-eo !-p
    *::createprocessfromparent|selectmyparent*|*ppid*spoof*
  notable: |
    add-type updateprocthreadattribute
  examples:
    - SelectMyParent.exe notepad 1234

- id: effect.sid_history
  technique: T1134.005
  means: injects a SID into an account's SID-History
  strong: |
    names: sid::add|sid::patch|misc::addsid|-sids:*
    add-addbsidhistory
  examples:
    - Add-ADDBSidHistory -SamAccountName a -SidHistory S-1-5-21-0-0-0-512

- id: effect.injection
  technique: T1055
  means: injects code into another process
  strong: |
    add-type writeprocessmemory|virtualallocex createremotethread*|ntcreatethreadex|rtlcreateuserthread|writeprocessmemory
    *::createremotethread|*::writeprocessmemory|invoke-psinject
    invoke-shellcode -processid
    add-type virtualallocex openprocess
  notable: |
    runs: *inject*.exe$|*shellcode*.exe$|*hollow*.exe$
  examples:
    - '[K]::WriteProcessMemory($h, $a, $b, 1, 0)'

- id: effect.dll_injection
  technique: T1055.001
  means: injects a DLL into another process
  strong: |
    mavinject* -injectrunning
    invoke-dllinjection
    add-type createremotethread loadlibrary*
  examples:
    - Invoke-DllInjection -ProcessID 1234 -Dll a.dll

- id: effect.pe_injection
  technique: T1055.002
  means: injects a portable executable (PE) into another process
  strong: |
    invoke-reflectivepeinjection -procid|-procname
  examples:
    - 'Invoke-ReflectivePEInjection -PEBytes $b -ProcName explorer'

- id: effect.thread_hijacking
  technique: T1055.003
  means: suspends a thread of another process and hijacks its execution context to inject code
  strong: |
    add-type suspendthread setthreadcontext
    *::setthreadcontext && *::suspendthread
  examples:
    - '[K]::SuspendThread($t); [K]::SetThreadContext($t, $c)'

- id: effect.apc_injection
  technique: T1055.004
  means: injects code by queuing an asynchronous procedure call (APC) to another process's thread
  strong: |
    add-type queueuserapc|ntqueueapcthread
    *::queueuserapc|*::ntqueueapcthread
  examples:
    - '[K]::QueueUserAPC($a, $t, 0)'

- id: effect.ptrace
  technique: T1055.008
  means: attaches to another process with ptrace system calls to inject code
  strong: |
    gdb -p|--pid|attach call|dlopen*|__libc_dlopen*
  notable: |
    sets: ptrace_scope <off>
    writes: /yama/ptrace_scope ^0
    <python> ptrace*
  examples:
    - 'gdb -p 1234 -batch -ex ''call dlopen("/tmp/a.so", 2)'''

- id: effect.proc_memory
  technique: T1055.009
  means: injects code into another process by writing its memory through the proc filesystem
  strong: |
    writes: /proc/*/mem$
  examples:
    - dd if=a.bin of=/proc/1234/mem bs=1 seek=4096

- id: effect.hollowing
  technique: T1055.012
  means: starts a process suspended and replaces its image, which is process hollowing
  strong: |
    add-type ntunmapviewofsection|zwunmapviewofsection
    start-hollow|invoke-*hollow*|*::ntunmapviewofsection|*::zwunmapviewofsection
  examples:
    - '[K]::NtUnmapViewOfSection($p, $a)'

- id: effect.dll_hijack
  technique: T1574.001
  means: plants a DLL where a legitimate program will side-load it through the search order
  strong: |
    writes: /version.dll$|/amsi.dll$|/wlbsctrl.dll$|/ualapi.dll$|/oci.dll$|/cryptbase.dll$|/winmm.dll$|/dismcore.dll$|/mpclient.dll$|/wbemcomn.dll$|/tsmsisrv.dll$|/ntshrui.dll$|/uxtheme.dll$|/mpsvc.dll$|/dwmapi.dll$
    sets: safedllsearchmode <off>
  notable: |
    writes: <temporary>&.dll$ via=<copy> && writes: <temporary> system32/*.exe via=<copy>
    writes: /system32/&.dll$ via=<copy>
  examples:
    - 'copy a.dll "C:\Program Files\A\version.dll"'

- id: effect.dylib_hijack
  technique: T1574.004
  means: plants a dylib in an application's search path to hijack its loading
  notable: |
    writes: .app/contents/&.dylib$ <temporary>
  weak: |
    install_name_tool -change|-add_rpath
  examples:
    - cp /tmp/a.dylib /Applications/A.app/Contents/Frameworks/a.dylib

- id: effect.linker_hijack
  technique: T1574.006
  means: has the dynamic linker preload a shared library, with LD_PRELOAD or DYLD_INSERT_LIBRARIES
  strong: |
    writes: /etc/ld.so.preload
    sets: env:ld_preload|env:dyld_insert_libraries|env:ld_audit|env:ld_library_path <temporary>
  notable: |
    sets: env:ld_preload|env:dyld_insert_libraries|env:ld_audit .so|.dylib !*malloc* !*eatmydata* !*asan* !*fake*
    launchctl setenv dyld_*
    writes: <shell_profile>|/etc/environment ld_preload|dyld_insert_libraries
  examples:
    - LD_PRELOAD=/tmp/a.so ls

- id: effect.path_variable
  technique: T1574.007
  means: puts a writable folder first in the PATH environment variable, to hijack the programs that are run
  notable: |
    sets: env:path|/environment/path ^/tmp*|^/dev/shm*|^.:*|^/var/tmp*|^%temp%|^c:/users/public*|^$env:temp|^c:/temp*|^c:/windows/temp*
    writes: <shell_profile> path=/tmp*|path=.:*
  examples:
    - 'export PATH=/tmp/a:$PATH'

- id: effect.search_order
  technique: T1574.008
  means: plants a program under a system utility's name, to hijack the search order
  notable: |
    writes: /net.exe$|/whoami.exe$|/ipconfig.exe$|/net.com$|/findstr.exe$|/ping.exe$&!system32
  examples:
    - 'copy a.exe C:\App\net.exe'

- id: effect.unquoted_path
  technique: T1574.009
  means: exploits an unquoted service path by planting an executable that intercepts it
  strong: |
    writes: c:/program.exe|/program?files/common.exe
    get-unquotedservice|get-serviceunquoted|write-servicebinary
  examples:
    - 'copy a.exe C:\Program.exe'

- id: effect.service_file
  technique: T1574.010
  means: replaces a service's binary that has weak file permissions
  strong: |
    install-servicebinary|get-modifiableservicefile
  notable: |
    accesschk* -*w*
  examples:
    - Install-ServiceBinary -Name a

- id: effect.service_registry
  technique: T1574.011
  means: abuses weak permissions on a service's registry key to redirect its ImagePath
  notable: |
    sets: /services/&imagepath|/performance/library
    get-acl|set-acl currentcontrolset/services
  examples:
    - 'Get-Acl HKLM:\SYSTEM\CurrentControlSet\Services\a'

- id: effect.cor_profiler
  technique: T1574.012
  means: sets the COR_PROFILER environment variable, so that .NET processes load a profiler DLL
  strong: |
    sets: cor_profiler*|coreclr_profiler*
  notable: |
    sets: cor_enable_profiling <on>
  examples:
    - 'setx COR_PROFILER_PATH C:\x\a.dll'

- id: effect.appdomain_manager
  technique: T1574.014
  means: hijacks the .NET AppDomainManager to load an assembly
  strong: |
    sets: appdomain_manager_*
    writes: .config$ appdomainmanagerassembly
  examples:
    - setx APPDOMAIN_MANAGER_ASM a

- id: effect.group_policy
  technique: T1484.001
  means: modifies a Group Policy Object (GPO) of the domain
  strong: |
    sharpgpoabuse|new-gpoimmediatetask|pygpoabuse*
  notable: |
    writes: /sysvol/*/policies/
    sets: /policies/microsoft/windows/system/grouppolicyrefresh*
  weak: |
    new-gpo|set-gpregistryvalue|set-gpprefregistryvalue|new-gplink|set-gppermission*
  examples:
    - SharpGPOAbuse.exe --AddLocalAdmin --GPOName a

- id: effect.domain_trust
  technique: T1484.002
  means: modifies the domain's trust or federation settings
  strong: |
    convertto-aadintbackdoor
  notable: |
    netdom trust -add|-enablesidhistory*|-quarantine*
    set-msoldomainauthentication|set-msoldomainfederationsettings|new-mgdomainfederationconfiguration
  examples:
    - ConvertTo-AADIntBackdoor -DomainName a.test
