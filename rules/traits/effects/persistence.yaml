# Start-up points, accounts and other ways to stay.

- id: effect.run_key
  technique: T1547.001
  means: adds a program to a registry Run key or the Startup folder, to start at logon
  strong: |
    sets: <run_key> <temporary>|<url>|mshta|regsvr32|-enc|hidden|iex|.vbs|.js|.hta
    sets: /explorer/user?shell?folders|/explorer/shell?folders&startup
    sets: /session?manager/bootexecute|/windows?nt/currentversion/windows/load|/runonceex/*/depend
    writes: <startup_folder> .vbs|.vbe|.js|.jse|.hta|.scr|<temporary>
    writes: <startup_folder>&.vbs$|.vbe$|.js$|.jse$|.hta$|.scr$
  notable: |
    sets: <run_key>
    writes: <startup_folder>
    .createshortcut <startup_folder>
  examples:
    - 'reg add HKCU\Software\Microsoft\Windows\CurrentVersion\Run /v a /d %TEMP%\a.exe'

- id: effect.authentication_package
  technique: T1547.002
  means: registers an authentication package DLL that the LSA loads at boot
  strong: |
    sets: /control/lsa/authentication?packages
  examples:
    - 'reg add HKLM\SYSTEM\CurrentControlSet\Control\Lsa /v "Authentication Packages" /d a'

- id: effect.time_provider
  technique: T1547.003
  means: registers a DLL as a time provider of the W32Time service
  strong: |
    sets: /w32time/timeproviders/&dllname
  examples:
    - reg add HKLM\SYSTEM\CurrentControlSet\Services\W32Time\TimeProviders\a /v DllName /d a.dll

- id: effect.winlogon
  technique: T1547.004
  means: changes the Winlogon Shell, Userinit or Notify registry value to run a program at logon
  strong: |
    sets: /winlogon/userinit|/winlogon/notify|/winlogon/taskman|/winlogon/appsetup
    sets: /winlogon/shell ,*
  notable: |
    sets: /winlogon/shell
  examples:
    - 'Set-ItemProperty ''HKCU:\Software\Microsoft\Windows NT\CurrentVersion\Winlogon'' Userinit ''userinit.exe, a.exe'''

- id: effect.security_provider
  technique: T1547.005
  means: registers a security support provider (SSP) DLL that the LSA loads
  strong: |
    sets: /control/lsa/&security?packages
    names: misc::memssp
    install-ssp
  examples:
    - 'reg add HKLM\SYSTEM\CurrentControlSet\Control\Lsa /v "Security Packages" /d a'

- id: effect.kernel_module
  technique: T1547.006
  means: loads a kernel module or extension
  strong: |
    insmod|kextload|kextutil <temporary>
  notable: |
    insmod|kextload|kextutil
    kmutil load
    kldload <temporary>
  weak: |
    writes: /etc/modules|/modules-load.d/|/library/extensions/|/lib/modules/*.ko
  context: |
    modprobe !-r
  examples:
    - insmod /tmp/a.ko

- id: effect.reopened_applications
  technique: T1547.007
  means: adds to the applications that are re-opened at login, in the loginwindow plist
  strong: |
    writes: /byhost/com.apple.loginwindow*
    names: talappstorelaunchatlogin
  examples:
    - 'cp a.plist ~/Library/Preferences/ByHost/com.apple.loginwindow.plist'

- id: effect.lsass_driver
  technique: T1547.008
  means: registers a driver or DLL that LSASS loads
  strong: |
    sets: lsadbextpt|directoryserviceextpt|/lsaextensionconfig/
  examples:
    - reg add HKLM\SYSTEM\CurrentControlSet\Services\NTDS /v LsaDbExtPt /d a.dll

- id: effect.shortcut
  technique: T1547.009
  means: creates or modifies a shortcut so that it starts a program
  strong: |
    .targetpath= <launcher> && .createshortcut <startup_folder>
  notable: |
    .targetpath= <launcher>|<temporary>
    .createshortcut <startup_folder>
    writes: .url$ url=*.exe|url=file:*
  context: |
    .createshortcut
  examples:
    - '$s = $w.CreateShortcut("$env:APPDATA\Microsoft\Windows\Start Menu\Programs\Startup\a.lnk"); $s.TargetPath = ''cmd.exe'''

- id: effect.port_monitor
  technique: T1547.010
  means: registers a port monitor DLL that the print spooler loads
  strong: |
    sets: /control/print/monitors/ .dll
  examples:
    - reg add HKLM\SYSTEM\CurrentControlSet\Control\Print\Monitors\a /v Driver /d a.dll

- id: effect.print_processor
  technique: T1547.012
  means: registers a print processor DLL that the print spooler loads
  strong: |
    sets: /print?processors/
  notable: |
    writes: /spool/prtprocs/
  examples:
    - 'reg add "HKLM\SYSTEM\CurrentControlSet\Control\Print\Environments\Windows x64\Print Processors\a" /v Driver /d a.dll'

- id: effect.xdg_autostart
  technique: T1547.013
  means: adds an XDG autostart desktop entry that runs at login
  strong: |
    writes: .config/autostart|/xdg/autostart <unix_payload>
  notable: |
    writes: .config/autostart|/xdg/autostart
  examples:
    - 'echo Exec=/tmp/a > ~/.config/autostart/a.desktop'

- id: effect.active_setup
  technique: T1547.014
  means: adds an Active Setup StubPath registry value that runs at logon
  strong: |
    sets: /active?setup/installed?components/&stubpath
  examples:
    - 'reg add "HKLM\SOFTWARE\Microsoft\Active Setup\Installed Components\a" /v StubPath /d a.exe'

- id: effect.login_item
  technique: T1547.015
  means: adds a login item that starts when the user logs in
  notable: |
    osascript login?item make|add
    writes: backgrounditems.btm|com.apple.loginitems*
    sfltool add-item
  examples:
    - 'osascript -e ''tell application "System Events" to make login item at end with properties {path:"/a.app"}'''

- id: effect.autostart
  technique: T1547
  means: configures a program to execute automatically at system boot or logon
  strong: |
    sets: /wds/rdpwd/startupprograms|/rdp-tcp/initialprogram|/command?processor/autorun
  weak: |
    pnputil -i|-a|-add-driver
  examples:
    - 'reg add "HKLM\SYSTEM\CurrentControlSet\Control\Terminal Server\Wds\rdpwd" /v StartupPrograms /d a'

- id: effect.boot_script
  technique: T1037
  means: changes a script that runs at boot or logon initialization
  notable: |
    writes: /etc/update-motd.d/|/etc/init.d/|/etc/init/ <unix_payload>
  weak: |
    writes: /etc/update-motd.d/|/etc/init.d/|/etc/init/
  examples:
    - 'echo ''curl http://a.test/x'' >> /etc/update-motd.d/00-header'

- id: effect.logon_script
  technique: T1037.001
  means: sets a logon script in the UserInitMprLogonScript registry value
  strong: |
    sets: userinitmprlogonscript
  examples:
    - reg add HKCU\Environment /v UserInitMprLogonScript /d a.bat

- id: effect.login_hook
  technique: T1037.002
  means: sets a login hook, a script that runs when a user logs in
  strong: |
    writes: com.apple.loginwindow* loginhook|logouthook
  examples:
    - defaults write com.apple.loginwindow LoginHook /Users/a/a.sh

- id: effect.network_logon_script
  technique: T1037.003
  means: assigns a network logon script through Active Directory or Group Policy
  notable: |
    set-aduser|<net> -scriptpath*
    writes: /netlogon/|/sysvol/*/scripts
  examples:
    - Set-ADUser a -ScriptPath a.bat

- id: effect.rc_script
  technique: T1037.004
  means: adds commands to an RC script that runs at startup
  strong: |
    writes: /rc.local|/rc.common /dev/tcp/|/dev/shm/|^/tmp/*|?/tmp/.*|base64|nc|bash?-i
  notable: |
    writes: /rc.local|/rc.common|/etc/rc.local.d/
  weak: |
    writes: /etc/rc.d/|/etc/rc#.d/
  examples:
    - 'echo /tmp/a >> /etc/rc.local'

- id: effect.startup_item
  technique: T1037.005
  means: creates a startup item that runs during boot
  strong: |
    writes: /library/startupitems
  notable: |
    mkdir /library/startupitems
  examples:
    - touch /Library/StartupItems/a.plist

- id: effect.launch_agent
  technique: T1543.001
  means: installs a launch agent plist that starts at login
  strong: |
    writes: /launchagents <unix_payload>
    writes: /launchagents/com.apple.*|/launchagents/.*
  notable: |
    writes: /launchagents
  weak: |
    launchctl load|bootstrap /launchagents
  examples:
    - 'cp /tmp/a.plist ~/Library/LaunchAgents/a.plist'

- id: effect.systemd_service
  technique: T1543.002
  means: creates a systemd service unit
  strong: |
    writes: <unit_folder> /dev/tcp/|/dev/shm/|execstart=/tmp/*|bash?-i|nc?-*|base64
  notable: |
    writes: <unit_folder> execstart=*sh?-c|execstart=*/tmp/*|?/tmp/*
    writes: /.config/systemd/user/ execstart*
  weak: |
    writes: <unit_folder>&!.timer$
    writes: <unit_folder>&.service$ execstart* && systemctl enable|start !docker !kubelet !containerd
  context: |
    systemctl enable
  examples:
    - 'echo ExecStart=/tmp/a > /etc/systemd/system/a.service'

- id: effect.windows_service
  technique: T1543.003
  means: creates or modifies a Windows service
  strong: |
    sc|new-service binpath*|-binarypathname <temporary>|powershell*|cmd*?/c|%comspec%|rundll32|mshta
    sets: /services/&imagepath|servicedll|failurecommand <temporary>|<launcher>
  notable: |
    sc config binpath*
    sc create type=?kernel|type=kernel
    sc failure command=*
    sets: /services/&imagepath|servicedll
    sc|new-service binpath*|-binarypathname <data_folder>
  weak: |
    sc create
    new-service
    nssm install
    sc config|failure
    set-service -binarypathname
  examples:
    - 'sc create a binPath= C:\Users\Public\a.exe'

- id: effect.launch_daemon
  technique: T1543.004
  means: installs a launch daemon plist that starts at boot
  strong: |
    writes: /launchdaemons <unix_payload>
    writes: /launchdaemons/com.apple.*|/launchdaemons/.*
  notable: |
    writes: /launchdaemons
  weak: |
    launchctl load|bootstrap /launchdaemons
  examples:
    - sudo cp /tmp/a.plist /Library/LaunchDaemons/a.plist

- id: effect.event_trigger
  technique: T1546
  means: sets a program to be executed when an event triggers it, for persistence
  strong: |
    sets: /aedebug/debugger|/windows?error?reporting/hangs/|autodialdll|/telemetrycontroller/|/command?processor/autorun
  notable: |
    writes: /apt.conf.d/ pre-invoke|post-invoke
  examples:
    - 'reg add "HKCU\Software\Microsoft\Command Processor" /v AutoRun /d a.exe'

- id: effect.file_association
  technique: T1546.001
  means: changes the default file association, so that opening a file runs another program
  strong: |
    sets: txtfile|exefile|batfile|htafile|comfile|regfile&/shell/open/command
  notable: |
    assoc|ftype =*
  weak: |
    sets: /shell/open/command&!ms-settings&!mscfile
  examples:
    - reg add HKCR\txtfile\shell\open\command /d a.exe

- id: effect.screensaver
  technique: T1546.002
  means: sets the screensaver in the registry to a program of its own
  strong: |
    sets: scrnsave.exe !system32/*.scr !^$ .exe|.scr
  notable: |
    sets: scrnsave.exe .scr
  examples:
    - 'reg add "HKCU\Control Panel\Desktop" /v SCRNSAVE.EXE /d C:\x\a.scr'

- id: effect.wmi_subscription
  technique: T1546.003
  means: creates a WMI event subscription with a filter and a consumer
  strong: |
    set-wmiinstance|new-ciminstance|wmic|.createinstance commandlineeventconsumer|activescripteventconsumer|__filtertoconsumerbinding|__eventfilter
    names: commandlineeventconsumer|activescripteventconsumer !-query !remove* !-filter
  notable: |
    mofcomp
  weak: |
    register-wmievent|register-cimindicationevent
  examples:
    - 'Set-WmiInstance -Namespace root\subscription -Class CommandLineEventConsumer -Arguments $a'

- id: effect.shell_profile
  technique: T1546.004
  means: adds commands to a shell configuration file, such as .bashrc or a profile
  strong: |
    writes: <shell_profile> /dev/tcp/|/dev/shm/|/tmp/|base64|nc|alias?sudo=*|alias?ssh=*|nohup
  notable: |
    writes: <shell_profile> curl|wget|echo|.sh$|python* !export !source !eval
  weak: |
    writes: <shell_profile>
  examples:
    - 'echo ''/tmp/a &'' >> ~/.bashrc'

- id: effect.trap
  technique: T1546.005
  means: sets a shell trap that runs commands when a signal is received
  notable: |
    trap nohup|curl|wget|/dev/tcp/|.sh|sh|bash !rm !kill !cleanup*
    trap debug$
  context: |
    trap
  examples:
    - 'trap ''nohup sh /tmp/a.sh'' INT'

- id: effect.load_dylib
  technique: T1546.006
  means: adds an LC_LOAD_DYLIB load command to a Mach-O binary
  strong: |
    insert_dylib|yololib
    optool install
  examples:
    - sudo insert_dylib /tmp/a.dylib /Applications/A.app/Contents/MacOS/A

- id: effect.netsh_helper
  technique: T1546.007
  means: registers a netsh helper DLL
  strong: |
    netsh add?helper
    sets: /microsoft/netsh
  examples:
    - 'netsh add helper C:\x\a.dll'

- id: effect.accessibility
  technique: T1546.008
  means: replaces or redirects an accessibility feature, such as sticky keys, which runs before logon
  strong: |
    writes: <accessibility>
    sets: /image?file?execution?options/&<accessibility>
    takeown|icacls <accessibility>
    sets: /accessibility/ats/&startexe
  examples:
    - 'copy /y C:\Windows\System32\cmd.exe C:\Windows\System32\sethc.exe'

- id: effect.appcert
  technique: T1546.009
  means: registers an AppCert DLL that is loaded into new processes
  strong: |
    sets: appcertdlls
  examples:
    - 'reg add "HKLM\SYSTEM\CurrentControlSet\Control\Session Manager\AppCertDlls" /v a /d a.dll'

- id: effect.appinit
  technique: T1546.010
  means: registers an AppInit DLL that is loaded into every process
  strong: |
    sets: /appinit_dlls .dll
    sets: loadappinit_dlls <on>
  examples:
    - 'reg add "HKLM\SOFTWARE\Microsoft\Windows NT\CurrentVersion\Windows" /v AppInit_DLLs /d a.dll'

- id: effect.shim
  technique: T1546.011
  means: installs an application compatibility shim database
  strong: |
    sets: /appcompatflags/custom|/appcompatflags/installedsdb
  notable: |
    sdbinst !-u
    writes: /apppatch/custom
  examples:
    - 'reg add "HKLM\SOFTWARE\Microsoft\Windows NT\CurrentVersion\AppCompatFlags\InstalledSDB\a" /v DatabasePath /d a.sdb'

- id: effect.ifeo
  technique: T1546.012
  means: sets a debugger in the Image File Execution Options (IFEO) of a program
  strong: |
    sets: /image?file?execution?options/&debugger|globalflag|verifierdlls
    sets: /silentprocessexit/
  examples:
    - 'reg add "HKLM\SOFTWARE\Microsoft\Windows NT\CurrentVersion\Image File Execution Options\a.exe" /v Debugger /d b.exe'

- id: effect.powershell_profile
  technique: T1546.013
  means: adds commands to a PowerShell profile
  strong: |
    writes: ^$profile|*profile.ps1 start-process|iex|<url>|.exe|<temporary>
  notable: |
    writes: ^$profile|*profile.ps1
  examples:
    - 'Add-Content $profile ''Start-Process notepad'''

- id: effect.emond
  technique: T1546.014
  means: adds a rule for the event monitor daemon, emond
  strong: |
    writes: /emond.d/|/emondclients
  examples:
    - sudo cp a.plist /etc/emond.d/rules/a.plist

- id: effect.com_hijack
  technique: T1546.015
  means: hijacks a Component Object Model (COM) object's CLSID in the registry
  strong: |
    sets: hkcu|hku&/clsid/&inprocserver32|localserver32|treatas|scriptleturl .dll|.exe|.sct|<url>|{*
  notable: |
    sets: /clsid/&inprocserver32|localserver32|treatas&!86ca1aa0
  examples:
    - 'reg add HKCU\Software\Classes\CLSID\{0}\InprocServer32 /d C:\x\a.dll'

- id: effect.installer_script
  technique: T1546.016
  means: puts commands in an installer package's post-install script
  notable: |
    writes: /debian/postinst|/debian/preinst|/dpkg/info/*inst|/scripts/postinstall|/scripts/preinstall <unix_payload>
  context: |
    pkgbuild --scripts
  examples:
    - 'echo ''curl http://a.test/x'' > a/DEBIAN/postinst'

- id: effect.udev
  technique: T1546.017
  means: adds a udev rule that runs a program on a device event
  strong: |
    writes: /udev/rules.d/ run+=* <unix_payload>
  notable: |
    writes: /udev/rules.d/ run+=*
  examples:
    - 'echo ''ACTION=="add", RUN+="/tmp/a"'' > /etc/udev/rules.d/a.rules'

- id: effect.python_hook
  technique: T1546.018
  means: plants a Python startup hook, a .pth file or a sitecustomize module
  strong: |
    writes: .pth$|sitecustomize.py|usercustomize.py os.system|subprocess|exec(*
  notable: |
    writes: .pth$ import
    writes: sitecustomize.py|usercustomize.py
  examples:
    - 'echo ''import os; os.system("id")'' > site-packages/a.pth'

- id: effect.local_account
  technique: T1136.001
  means: creates a local user account
  strong: |
    useradd|adduser -u?0|--uid?0|-ou?0
    writes: ^/etc/passwd$ :0:0:*
  notable: |
    <net> ^user -add !-domain
    writes: ^/etc/passwd$ via=>>|tee
    dscl -create|create /users/*
    sysadminctl -adduser
    new-localuser
    useradd -g?0|-g?root|-p
    pw useradd|adduser -g?0|-u?0
  weak: |
    useradd|adduser !--system !-r
    pw useradd|adduser
  context: |
    useradd|adduser
    pw useradd
  examples:
    - useradd -o -u 0 a
    - net user a b /add

- id: effect.domain_account
  technique: T1136.002
  means: creates a domain user account
  notable: |
    <net> ^user -add -domain
    new-domainuser|new-machineaccount|addcomputer*
  weak: |
    new-aduser
    dsadd|samba-tool user !list
    ldapadd
  examples:
    - net user a b /add /domain

- id: effect.account_change
  technique: T1098
  means: modifies an account, its password or its permissions, to keep access
  strong: |
    usermod -u?0|--uid?0|-ou?0
  notable: |
    writes: ^/etc/shadow$|^/etc/passwd$|/etc/master.passwd
    rename-localuser|add-domainobjectacl|set-domainuserpassword|set-domainobject
    wmic useraccount rename
    passwd -d
    dscl -passwd
  weak: |
    chpasswd|set-localuser|set-adaccountpassword|set-adaccountcontrol|enable-localuser|enable-adaccount
    <net> ^user?*?* !-add !-delete !-del !-domain
    usermod -p|-s|--shell|--password
  examples:
    - usermod -o -u 0 a

- id: effect.mailbox_delegate
  technique: T1098.002
  means: grants an account additional delegate permissions on an email mailbox
  notable: |
    add-mailboxpermission|add-mailboxfolderpermission|set-mailboxfolderpermission|add-recipientpermission
    new-managementroleassignment applicationimpersonation
  examples:
    - Add-MailboxPermission a -User b -AccessRights FullAccess

- id: effect.ssh_key
  technique: T1098.004
  means: adds a key to the SSH authorized_keys file
  notable: |
    writes: authorized_keys* ssh-rsa|ssh-ed25519|ecdsa-*|ssh-dss !vagrant
    writes: /root/.ssh/authorized_keys*
  weak: |
    writes: authorized_keys*
    ssh-copy-id
  examples:
    - 'echo ''ssh-ed25519 AAAA'' >> ~/.ssh/authorized_keys'

- id: effect.device_registration
  technique: T1098.005
  means: registers a device to an account in the identity provider
  strong: |
    join-aadintdevice*|register-aadintmfaapp
  weak: |
    dsregcmd -join
  examples:
    - Join-AADIntDeviceToAzureAD -DeviceName a

- id: effect.group_membership
  technique: T1098.007
  means: adds an account to a privileged local or domain group
  strong: |
    <net> ^group domain?admins|enterprise?admins -add
  notable: |
    <net> ^localgroup admin*|remote?desktop* -add
    add-localgroupmember|add-adgroupmember|add-domaingroupmember admin*|remote?desktop*
    dseditgroup|dscl -a|-append|-merge admin
    usermod|gpasswd|adduser sudo|wheel|root -a*|-g|?sudo$
  weak: |
    <net> ^localgroup|^group -add
  context: |
    usermod -a*|-g
    add-localgroupmember|add-adgroupmember|gpasswd
  examples:
    - 'net group "Domain Admins" a /add /domain'

- id: effect.default_account
  technique: T1078.001
  means: enables a default account, such as Guest or the built-in administrator
  strong: |
    <net> ^user guest|defaultaccount -active:y*
    enable-localuser guest|defaultaccount
    <net> ^localgroup guest -add
  notable: |
    <net> ^user administrator -active:y*
    sysadminctl -guestaccount on
    dsenableroot !-d
  examples:
    - 'net user guest /active:yes'

- id: effect.domain_logon
  technique: T1078.002
  means: uses the credentials of a valid domain account
  weak: |
    runas -user:*/*|-user:*@*
    <net> ^use -user:*/*
  examples:
    - 'runas /user:corp\a cmd'

- id: effect.local_logon
  technique: T1078.003
  means: uses or reactivates a valid local account with privileges
  notable: |
    usermod nobody|daemon|www-data|games /bin/bash|/bin/sh
    chsh nobody|daemon|www-data|games
    <net> ^localgroup administrators -add && <net> ^user -add
    dseditgroup|dscl|sysadminctl admin -a|-append|-adduser
  weak: |
    usermod -u$|--unlock
    runas -user:*
  examples:
    - usermod -s /bin/bash nobody

- id: effect.office_startup
  technique: T1137
  means: sets an Office application to load code when it starts
  strong: |
    writes: vbaproject.otm
    sets: /outlook/&loadmacroprovideronboot|/security/level
  examples:
    - 'copy a.otm %APPDATA%\Microsoft\Outlook\VbaProject.OTM'

- id: effect.office_template
  technique: T1137.001
  means: plants macros in an Office template, such as Normal.dotm
  strong: |
    writes: normal.dotm|personal.xlsb|/xlstart|/word/startup
    sets: globaldotname
  examples:
    - 'copy a.dotm %APPDATA%\Microsoft\Templates\Normal.dotm'

- id: effect.office_test
  technique: T1137.002
  means: registers a DLL under the Office Test registry key
  strong: |
    sets: /office?test/special/perf
  examples:
    - 'reg add "HKCU\Software\Microsoft\Office test\Special\Perf" /d a.dll'

- id: effect.outlook_form
  technique: T1137.003
  means: adds a custom Outlook form that executes code
  strong: |
    ruler* form add
  examples:
    - 'ruler.exe --email a@a.test form add --suffix a'

- id: effect.outlook_home_page
  technique: T1137.004
  means: sets the Outlook Home Page of a folder to a URL
  strong: |
    sets: /outlook/webview/|/outlook/today/userdefinedurl
    ruler* homepage add
  examples:
    - 'reg add HKCU\Software\Microsoft\Office\16.0\Outlook\WebView\Inbox /v URL /d https://a.test/'

- id: effect.outlook_rule
  technique: T1137.005
  means: creates an Outlook rule that runs a program when an email arrives
  strong: |
    ruler* add --trigger
    sets: enableunsafeclientmailrules <on>
  examples:
    - 'ruler.exe --email a@a.test add --trigger a --location b'

- id: effect.office_add_in
  technique: T1137.006
  means: installs an Office add-in that loads when the application starts
  strong: |
    writes: .xll$|.wll$
    .registerxll
  notable: |
    writes: /microsoft/addins|.xlam$|.ppam$
    sets: /office/&/addins/|/excel/options/open*
  examples:
    - 'copy a.xll %APPDATA%\Microsoft\AddIns\a.xll'

- id: effect.browser_extension
  technique: T1176.001
  means: installs or loads a browser extension
  notable: |
    names: --load-extension*
    sets: extensioninstallforcelist|/chrome/extensions/|/edge/extensions/
    writes: external?extensions|/extensions/*.xpi|/default/extensions|/google-chrome/extensions
    writes: * extensioninstallforcelist
  examples:
    - 'chrome.exe --load-extension=C:\x\a'

- id: effect.ide_extension
  technique: T1176.002
  means: installs an IDE extension
  notable: |
    code|code-insiders|cursor --install-extension <temporary>
  weak: |
    writes: .vscode/extensions
  context: |
    code|code-insiders|cursor --install-extension
  examples:
    - sudo code --install-extension /tmp/a.vsix

- id: effect.stored_procedure
  technique: T1505.001
  means: enables or creates a SQL stored procedure that runs commands
  strong: |
    <sql> xp_cmdshell|sp_procoption|sp_addextendedproc|sp_oacreate|create?assembly
  examples:
    - 'sqlcmd -Q "EXEC sp_configure ''xp_cmdshell'', 1"'

- id: effect.transport_agent
  technique: T1505.002
  means: installs a Microsoft Exchange transport agent
  notable: |
    install-transportagent|enable-transportagent
  examples:
    - Install-TransportAgent -Name a -AssemblyPath a.dll

- id: effect.web_shell
  technique: T1505.003
  means: places a web shell script on a web server
  strong: |
    writes: .php$|.aspx$|.asp$|.jsp$|.ashx$ $_get*|$_post*|$_request*|request.*|request[* system(*|eval(*|exec(*|shell_exec|passthru|process*|getruntime*
    writes: <web_root> *shell*.*|cmd.aspx|cmd.jsp|cmd.php
    writes: <web_root>&*shell*.php|*shell*.aspx|*shell*.jsp|cmd.*
  notable: |
    writes: <web_root>&.aspx$|.jsp$|.ashx$|.asp$
    writes: <web_root> .aspx$|.jsp$|.ashx$|*shell*
  examples:
    - cp webshell.php /var/www/html/a.php

- id: effect.iis_module
  technique: T1505.004
  means: installs a module in the IIS web server
  notable: |
    appcmd install|add module
    new-webglobalmodule|new-webmanagedmodule
  examples:
    - 'appcmd install module /name:a /image:C:\x\a.dll'

- id: effect.terminal_services_dll
  technique: T1505.005
  means: replaces or patches the Terminal Services DLL
  strong: |
    writes: termsrv.dll
    takeown|icacls termsrv.dll
    sets: /termservice/parameters/servicedll
  examples:
    - 'takeown /f C:\Windows\System32\termsrv.dll'

- id: effect.host_binary
  technique: T1554
  means: replaces or modifies one of the host's own software binaries
  strong: |
    writes: ^/usr/bin/ssh$|^/usr/sbin/sshd$|^/bin/login$|^/usr/bin/sudo$|^/usr/bin/passwd$|^/bin/ls$|^/usr/bin/ls$|^/bin/ps$|^/usr/bin/ps$|^/bin/su$|^/bin/netstat$
  examples:
    - cp a /usr/sbin/sshd

- id: effect.external_service
  technique: T1133
  means: opens an external remote service, such as a VPN or an onion service, for access from outside
  notable: |
    writes: torrc hiddenserviceport
  weak: |
    openvpn|openconnect|rasdial --config|--user|-u
  examples:
    - 'echo ''HiddenServicePort 22 127.0.0.1:22'' >> /etc/tor/torrc'

- id: effect.system_firmware
  technique: T1542.001
  means: writes to the system firmware, the BIOS or UEFI
  strong: |
    writes: /wpbbin.exe
  notable: |
    flashrom -w|--write
    afuwin*|fptw*|chipsec_util*|rweverything
  examples:
    - 'copy a.exe C:\Windows\System32\wpbbin.exe'

- id: effect.component_firmware
  technique: T1542.002
  means: overwrites the firmware of a component, such as a hard drive
  notable: |
    hdparm --fwdownload*
  weak: |
    nvme fw-download
  examples:
    - sudo hdparm --fwdownload a.bin /dev/sdz

- id: effect.bootkit
  technique: T1542.003
  means: modifies the boot sector or the boot loader, as a bootkit does
  notable: |
    writes: /efi/microsoft/boot/*.efi|/efi/boot/*.efi
    bcdedit -set {bootmgr} path
    dd of=/dev/* bs=446|bs=440 !if=/dev/zero
  examples:
    - 'bcdedit /set {bootmgr} path \EFI\a.efi'

- id: effect.power_settings
  technique: T1653
  means: changes power settings so that the system stays awake and does not sleep or hibernate
  weak: |
    powercfg -change|-x|-h|-hibernate|-set*
    systemctl mask sleep.target|suspend.target|hibernate.target
    pmset *sleep
  context: |
    caffeinate
  examples:
    - powercfg /change standby-timeout-ac 0

- id: effect.port_knocking
  technique: T1205.001
  means: sends a port knocking sequence to open a closed port
  notable: |
    knock|knockd|fwknop
    iptables -m?recent knock*
  examples:
    - sudo knock 192.0.2.1 7000 8000 9000

- id: effect.socket_filter
  technique: T1205.002
  means: attaches a packet filter to a raw socket, to wait for a magic packet
  notable: |
    <python>|perl so_attach_filter|pcap_setfilter
  examples:
    - 'python3 -c "s.setsockopt(1, SO_ATTACH_FILTER, f)"'

- id: effect.exclusive_control
  technique: T1668
  means: kills competing malware, to keep exclusive control of the host
  strong: |
    stops: kinsing|kdevtmpfsi|xmrig|minerd|cryptonight|kthreaddi
  examples:
    - pkill -f kinsing
