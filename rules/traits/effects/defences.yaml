# Blinding or weakening defences, and removing traces.

- id: effect.disable_tools
  technique: T1562.001
  means: disables or tampers with security tools
  strong: |
    names: amsiinitfailed|*amsiutils|amsiscanbuffer|amsicontext
    deletes: /amsi/providers
    mpcmdrun -removedefinitions
    fltmc unload
    sysmon|sysmon64 -u
    sets: /services/&<security_product>&/start ^4$
    sets: /features/tamperprotection|amsienable
    wmic product <security_product> uninstall
    mdatp config disabled
    falconctl unload|uninstall
    stops: <security_product>&!osquery*&!falco&!wazuh*&!elastic-agent&!windefend
    backstab*|edrsandblast*|defendercontrol*|dcontrol|defeat-defender*|killav*
    unregister-scheduledtask|schtasks <security_product>&!defender -delete|-taskname
  notable: |
    stops: windefend
    set-mppreference -disable* !$false !?0$
    set-mppreference -mapsreporting|-submitsamplesconsent|-*threatdefaultaction|-enablecontrolledfolderaccess?disabled
    sets: defender&disable* <on>
    sets: smartscreenenabled|enablesmartscreen|runasppl|enablevirtualizationbasedsecurity|lsacfgflags <off>|off
    sets: /security/vbawarnings|/security/accessvbom|/protectedview/disable* <on>
    uninstall-windowsfeature|remove-windowsfeature|disable-windowsoptionalfeature|dism windows-defender* !-enable-feature !-get-*
    schtasks|disable-scheduledtask defender -disable|-delete|-taskname
    setenforce ^0|permissive
    writes: /selinux/config|/sysconfig/selinux|/selinux/enforce disabled|permissive|^0
    aa-teardown|aa-disable
    sets: randomize_va_space <off>
    writes: randomize_va_space ^0
    spctl --master-disable|--global-disable
    deletes: <security_product>&/program?files|/library/|/opt/|/programdata/
    stops: apparmor|<logger> via=systemctl|service|kill|pkill|killall|launchctl|chkconfig|sc|stop-service
    writes: /etc/launchd.conf|com.apple.security* disable*
    sysmon|sysmon64 -c?--
    esxcli syslog|acceptance set
    deletes: /defender/definition*|/windows?defender/
    sets: /windows?defender/&spynetreporting|submitsamplesconsent|mpenablepus|puaprotection ^0$|^2$
    sets: /services/wscsvc/start|/services/securityhealthservice/start ^4$
    sets: /control/deviceguard/&enabled <off>
    wmic service <security_product> stopservice|changestartmode|delete
    apt|apt-get|yum|dnf|rpm|dpkg remove|purge|erase|-e|-r <security_product>|apparmor|auditd
    aa-complain
    csrutil disable
  weak: |
    stops: clam*|osquery*|falco|wazuh*|elastic-agent
    sysrc syslogd_enable=no|auditd_enable=no
  examples:
    - fltmc unload SysmonDrv
    - 'Set-MpPreference -DisableRealtimeMonitoring $true'

- id: effect.event_logging
  technique: T1562.002
  means: disables Windows event logging or the audit policy
  strong: |
    stops: eventlog
    invoke-phant0m|phant0m*
    auditpol -clear|-remove|-success:disable|-failure:disable
    sets: /services/eventlog/start ^4$
    sets: /control/minint
    sets: enablescriptblocklogging|enablemodulelogging|enabletranscripting <off>
    *::terminatethread|*::suspendthread && names: eventlog|wevtsvc*
  notable: |
    wevtutil sl|set-log -e:false|-enabled:false
    sets: /winevt/channels/|/autologger/eventlog-*&enabled|start <off>
    appcmd dontlog:true
    set-webconfigurationproperty dontlog
    limit-eventlog -maximumsize?64kb|-overflowaction?donotoverwrite
    sets: /services/eventlog/&/file|/maxsize|/customsd|/retention
    sets: processcreationincludecmdline_enabled <off>
    .isenabled= $false && new-object|get-winevent *eventlogconfiguration|-listlog
  examples:
    - 'auditpol /set /category:* /success:disable'

- id: effect.history_logging
  technique: T1562.003
  means: turns off the logging of command history in the shell
  strong: |
    sets: env:histfile /dev/null
    writes: <shell_history> /dev/null via=ln
    set-psreadlineoption savenothing|-addtohistoryhandler
    writes: <shell_profile> histfile=/dev/null|histsize=0|histfilesize=0|unset?histfile|+o?history
    set +o?history
  notable: |
    unset histfile|histsize|histfilesize
    sets: env:histsize|env:histfilesize <off>
    sets: env:histcontrol|env:histignore
    remove-module psreadline
    sets: env:histfile ^$|/tmp/
    set-psreadlineoption -historysavepath|-maximumhistorycount?1
  weak: |
    writes: <shell_profile> histcontrol|histignore
  examples:
    - export HISTFILE=/dev/null

- id: effect.firewall
  technique: T1562.004
  means: disables the system firewall or modifies its rules
  notable: |
    sets: enablefirewall <off>
    ufw disable|logging?off|reset
    stops: firewalld|iptables|ufw|nftables|mpssvc|pf|susefirewall2
    iptables|ip6tables ^-f$|--flush|-p?input?accept
    nft flush?ruleset
    pfctl ^-d$|-f?all
    socketfilterfw --setglobalstate?off
    writes: com.apple.alf* globalstate 0
    netsh|new-netfirewallrule *firewall|-action <temporary>|4444
    netsh *firewall|adv* state?off|opmode?disable|mode=disable @hidden
    set-netfirewallprofile -defaultinboundaction?allow
    stops: ipfw|ip6tables
    netsh firewall opmode?disable|mode=disable
  weak: |
    new-netfirewallrule|set-netfirewallrule|remove-netfirewallrule|disable-netfirewallrule|enable-netfirewallrule
    iptables|ip6tables -a|-i|-d|-f|-x
    ufw allow|deny|delete|prepend|insert
    firewall-cmd --add-*|--remove-*
    writes: /etc/ufw/|/etc/default/ufw|/etc/pf.conf
    socketfilterfw --add|--unblockapp
    netsh *firewall|adv* add|set|delete|reset
    set-netfirewallprofile
    nft add|delete|insert
    writes: /etc/sysconfig/iptables|/etc/iptables/|/etc/nftables.conf
    sets: /firewallpolicy/
  examples:
    - netsh advfirewall set allprofiles state off
    - 'netsh advf set allprofiles state off'
    - 'Set-NetFirewallProfile -DefaultInboundAction Allow'

- id: effect.indicator_blocking
  technique: T1562.006
  means: blocks events and telemetry from being gathered, by tampering with tracing or the logging configuration
  strong: |
    names: psetwlogprovider|etweventwrite|etwprovider
    sets: complus_etwenabled|/.netframework/etwenabled <off>
    remove-etwtraceprovider|edrsilencer*
    netsh|new-netfirewallrule block <security_product>
    writes: /etc/hosts <security_product>
  notable: |
    logman stop|delete|update -ets
    set-etwtraceprovider|remove-autologgerconfig|stop-etwtracesession
    sets: /wmi/autologger/&!*diagtrack* <off>
    writes: /rsyslog.conf|/syslog.conf|/syslog-ng.conf|/etc/audisp/|/libaudit.conf|/auditd.conf
    writes: journald.conf storage=none
    log config off
    stops: <logger> via=systemctl|service|kill|pkill|killall|launchctl|chkconfig|sc|stop-service
  examples:
    - setx COMPlus_ETWEnabled 0

- id: effect.safe_mode
  technique: T1562.009
  means: sets Windows to boot in safe mode, where defenses do not start
  strong: |
    bcdedit -set safeboot
    sets: /control/safeboot/
  notable: |
    bootcfg -safeboot*
  examples:
    - 'bcdedit /set {current} safeboot minimal'

- id: effect.downgrade
  technique: T1562.010
  means: downgrades to an older version of a feature that lacks security controls
  strong: |
    powershell -v?2|-ve*?2|-version?2.0
  notable: |
    sets: lmcompatibilitylevel ^0$|^1$|^2$
    enable-windowsoptionalfeature smb1protocol|*powershellv2*
    set-smbserverconfiguration -enablesmb1protocol?$true
  examples:
    - powershell -Version 2 -Command Get-Date

- id: effect.spoof_alerts
  technique: T1562.011
  means: spoofs or hides the security alerts that report a security tool's status
  notable: |
    sets: security?center|defender&disablenotifications|*disablenotify|notification_suppress|hidesystray <on>
  examples:
    - 'reg add "HKLM\SOFTWARE\Microsoft\Security Center" /v AntiVirusDisableNotify /d 1'

- id: effect.linux_audit
  technique: T1562.012
  means: disables or modifies the Linux audit system, auditd
  strong: |
    auditctl -e?0|-e0|^-d$|never,*
    stops: auditd via=kill|pkill|killall
  notable: |
    stops: auditd via=systemctl|service|chkconfig
    deletes: /etc/audit/rules.d|/etc/audit/auditd.conf
    writes: /etc/audit/ via=sed|>|truncate
  weak: |
    writes: /etc/audit/
    deletes: /etc/audit/
  examples:
    - auditctl -e 0

- id: effect.impair_defences
  technique: T1562
  means: impairs the system's defenses by disabling a protection
  notable: |
    sets: disabletaskmgr|disableregistrytools|disablecmd <on>
    bcdedit nx?alwaysoff
    set-processmitigation -disable
    writes: journald.conf storage=none
  examples:
    - reg add HKCU\Software\Microsoft\Windows\CurrentVersion\Policies\System /v DisableTaskMgr /d 1

- id: effect.exclusions
  technique: T1564.012
  means: adds file or path exclusions to the antivirus, so that files there are not scanned
  strong: |
    add-mppreference|set-mppreference -exclusion* <shared_folder>|%temp%|$env:temp|$env:appdata|%appdata%|/windows/temp|-exclusionextension?.exe|-exclusionextension?exe|powershell*
  notable: |
    add-mppreference|set-mppreference -exclusion*
    sets: defender/exclusions/
    mdatp exclusion add
    wmic msft_mppreference exclusion*
  examples:
    - 'Add-MpPreference -ExclusionPath C:\Users\Public'

- id: effect.defender_exclusion
  technique: T1562.001
  means: modifies Windows Defender so that the security tool skips some files
  context: |
    add-mppreference|set-mppreference -exclusion*
    sets: defender/exclusions/
  examples:
    - 'Add-MpPreference -ExclusionPath D:\build'

- id: effect.indicator_removal
  technique: T1070
  means: deletes artifacts that hold evidence of activity on the host
  strong: |
    fsutil usn deletejournal
  notable: |
    deletes: /prefetch/|/explorer/runmru|/microsoft/windows/recent|amcache.hve|appcompatcache|/userassist
  examples:
    - 'fsutil usn deletejournal /D C:'

- id: effect.clear_event_log
  technique: T1070.001
  means: clears a Windows event log
  strong: |
    wevtutil cl|clear-log security|system|*powershell*|*sysmon*
    clear-eventlog|remove-eventlog security
    wmic nteventlog cleareventlog
    deletes: /winevt/logs
  notable: |
    wevtutil cl|clear-log
    clear-eventlog|remove-eventlog|.clearlog|.cleareventlog
  examples:
    - wevtutil cl Security

- id: effect.clear_system_log
  technique: T1070.002
  means: clears or deletes Linux or macOS system logs
  strong: |
    writes: <login_log>|<system_log> via=sed|dd|ln
    deletes: <login_log>|<system_log> via=shred|srm|unlink
    log erase
  notable: |
    deletes: <login_log>|<system_log>
    writes: <login_log>|<system_log> via=>|truncate|cp|tee
    writes: /var/log/&auth.log$|/secure$|/wtmp$|/btmp$|/lastlog$|audit.log$ via=truncate|>
    deletes: /var/log/&auth.log$|/secure$|/wtmp$|/btmp$|/lastlog$|audit.log$
  weak: |
    journalctl --vacuum*
    dmesg -c|--clear
    deletes: /var/log/|/library/logs
    writes: /var/log/ via=truncate
  examples:
    - 'sed -i ''/192.0.2.1/d'' /var/log/auth.log'
    - journalctl --vacuum-time=1s

- id: effect.clear_history
  technique: T1070.003
  means: clears the command history of the shell
  strong: |
    deletes: consolehost_history*|historysavepath
  notable: |
    history -c|-d|-cw|-p
    deletes: <shell_history>
    writes: <shell_history>
    clear-history
  weak: |
    unset histfile
    sets: env:histfile|env:histsize|env:histfilesize /dev/null|<off>
    set-psreadlineoption savenothing
  examples:
    - Remove-Item (Get-PSReadlineOption).HistorySavePath
    - history -c

- id: effect.file_deletion
  technique: T1070.004
  means: deletes files from the system
  notable: |
    deletes: ^$0$|^%0$|^%~f0|^%~dpnx0|^$pscommandpath$|mycommand.path$|mycommand.definition$
    deletes: !/etc/ssh/ via=shred|srm|sdelete|sdelete64|wipe !-z
    deletes: /prefetch/
  weak: |
    deletes: <temporary>&<program_file>
  context: |
    deletes: !^hk*
  examples:
    - shred -u /tmp/a
    - 'del /f C:\x\a.txt'

- id: effect.share_removal
  technique: T1070.005
  means: removes a network share connection
  notable: |
    <net> ^share admin$$|c$$|ipc$$ -d*
    <net> ^use -d* admin$$|c$$|ipc$$|??*?/d*
    sets: autosharewks|autoshareserver <off>
  weak: |
    <net> ^use|^share -d|-del*
    remove-smbshare|remove-smbmapping|remove-fileshare
  examples:
    - 'net use \\192.0.2.5\C$ /delete'

- id: effect.timestomp
  technique: T1070.006
  means: changes the timestamps of a file, which is timestomping
  strong: |
    timestomp*|setmace*
    .creationtime=|.creationtimeutc=|io.file::setcreationtime*
    touch -r|-acmr|-amr|--reference* ^/bin/|?/bin/|/usr/bin/|/etc/passwd|/usr/sbin/
  notable: |
    .lastwritetime=|.lastaccesstime=|.lastwritetimeutc=|io.file::setlast*
    sets: /lastwritetime|/creationtime|/lastaccesstime
    touch -t|-d|-r|-*t?#*|--date*|--reference*|-acmr
    setfile -d|-m
    date -s|--set* && touch
    nircmd* setfiletime
  examples:
    - touch -r /bin/ls /tmp/a

- id: effect.clear_connections
  technique: T1070.007
  means: clears the history of network connections, such as those of Remote Desktop
  strong: |
    deletes: /terminal?server?client/|default.rdp
  notable: |
    deletes: /networklist/profiles|/networklist/signatures
    deletes: known_hosts$
  weak: |
    arp -d
    netsh wlan delete
  context: |
    ipconfig -flushdns
  examples:
    - 'reg delete "HKCU\Software\Microsoft\Terminal Server Client\Default" /va /f'

- id: effect.clear_mailbox
  technique: T1070.008
  means: deletes mail or mailbox data to remove evidence
  notable: |
    deletes: /var/mail/|/var/spool/mail|/library/mail|/comms/unistore|.ost$|.pst$
    writes: /var/mail/|/var/spool/mail|/library/mail|/comms/unistore
    remove-mailboxexportrequest
    search-mailbox -deletecontent
  examples:
    - rm -f /var/spool/mail/root

- id: effect.clear_persistence
  technique: T1070.009
  means: removes persistence that was set earlier, such as a service, a scheduled task or a Run key
  notable: |
    crontab -r
  weak: |
    schtasks -delete
    unregister-scheduledtask
    sc ^delete
    deletes: <run_key>|/launchagents/|/launchdaemons/|<startup_folder>
  examples:
    - crontab -r

- id: effect.relocate
  technique: T1070.010
  means: copies or moves itself to a new location, to relocate the malware
  notable: |
    <copy> ^$0|?$0$|%0|%~f0|%~dpnx0|$pscommandpath|mycommand.path
  examples:
    - 'copy %~f0 %APPDATA%\a.bat'

- id: effect.modify_registry
  technique: T1112
  means: modifies the Windows registry
  strong: |
    sets: /wdigest/uselogoncredential <on>
    sets: ^hk* frombase64string|iex|-enc
  notable: |
    sets: disablerestrictedadmin <off>
    sets: /policies/&disabletaskmgr|disableregistrytools|disablecmd|norun|nocontrolpanel|nodesktop|nofind|noclose|nologoff|nofilemenu|notraycontextmenu|disablechangepassword|disablelockworkstation|hideclock|hidesca* <on>
    sets: /zonemap/&domains|protocoldefaults
    sets: /advanced/hidefileext <on>
    sets: /control/lsa/&disabledomaincreds|restrictanonymous|everyoneincludesanonymous|nolmhash <off>
    sets: /terminal?server/&fsinglesessionperuser|fallowunsolicited*
    sets: allowencryptionoracle ^2$
    sets: /policies/&nosetfolders|nosettaskbar|nopropertiesmydocuments|notrayitemsdisplay|startmenulogoff|hidepoweroptions|nofolderoptions|disableconfig|disablesr|disablenotificationcenter <on>
    sets: /policies/microsoft/fve/&enablebdewithnotpm|usetpmkeypin
  weak: |
    sets: localaccounttokenfilterpolicy|enablelinkedconnections|autoadminlogon
  context: |
    sets: ^hk*
    deletes: ^hk*
    reg import|load|restore
    regedit|regini
    <wmi>|invoke-wmimethod|invoke-cimmethod stdregprov set*|create*|delete*
  examples:
    - reg add HKLM\SYSTEM\CurrentControlSet\Control\SecurityProviders\WDigest /v UseLogonCredential /d 1

- id: effect.windows_permissions
  technique: T1222.001
  means: modifies the permissions or the owner of Windows files and directories
  notable: |
    icacls|cacls|xcacls everyone:*f|everyone:*(f)|*s-1-1-0:*f*|-deny
    takeown|icacls /system32/*.exe|/system32/*.dll|/system32/config !-save
  weak: |
    takeown
    icacls|cacls|xcacls -grant*|-setowner|-remove*|-inheritance*|-reset|-g|-p|-e
    attrib -r
  context: |
    set-acl|.setaccesscontrol
  examples:
    - 'icacls C:\x /grant Everyone:F'

- id: effect.unix_permissions
  technique: T1222.002
  means: modifies the permissions, attributes or owner of files, as chmod and chown do
  strong: |
    chmod 777|666|o+w|a+w|o+r|a+rw* /etc/shadow|/etc/passwd|/etc/sudoers$
  notable: |
    chattr +i|-i|+ia|-ia|+a
    chflags *chg
  weak: |
    chmod 777|0777|a+rwx|a+w|o+w
  context: |
    chmod|chown|chgrp|setfacl|chattr
  examples:
    - chmod 666 /etc/shadow

- id: effect.gatekeeper
  technique: T1553.001
  means: bypasses Gatekeeper, by removing the quarantine attribute or disabling its checks
  notable: |
    xattr com.apple.quarantine -d|-*d|-d*
    xattr -c|-cr|-rc
    spctl --master-disable|--global-disable|--add|--disable
    writes: com.apple.launchservices lsquarantine
  examples:
    - xattr -d com.apple.quarantine a.app

- id: effect.code_signing
  technique: T1553.002
  means: signs code with a code signing certificate
  notable: |
    set-authenticodesignature|signtool && new-selfsignedcertificate|makecert
  context: |
    set-authenticodesignature
    signtool sign
    codesign -s|--sign|-fs
  examples:
    - '$c = New-SelfSignedCertificate -Type CodeSigningCert; Set-AuthenticodeSignature a.exe $c'

- id: effect.trust_provider
  technique: T1553.003
  means: hijacks a subject interface package (SIP) or trust provider that validates signatures
  strong: |
    sets: cryptsipdll*|/cryptography/providers/trust/
  examples:
    - 'reg add HKLM\SOFTWARE\Microsoft\Cryptography\Providers\Trust\FinalPolicy\a /v $DLL /d a.dll'

- id: effect.root_certificate
  technique: T1553.004
  means: installs a root certificate in the trust store
  notable: |
    security add-trusted-cert
    sets: /systemcertificates/root/
    certmgr -add root
    .add x509store && new-object x509store root
    certutil -addstore root|authroot <temporary>
    import-certificate|import-pfxcertificate|move-item /root$|/authroot && new-selfsignedcertificate|makecert
    writes: /ca-certificates/|/ca-trust/source/|/usr/local/share/certs && openssl req -x509
  weak: |
    writes: /ca-certificates/|/ca-trust/source/|/etc/ssl/certs/
    new-object x509store root
    trust anchor
    certutil -addstore root|authroot
    import-certificate|import-pfxcertificate|move-item /root$|/authroot
  context: |
    update-ca-certificates|update-ca-trust
  examples:
    - certutil -addstore -f Root a.cer
    - 'certutil -addstore root %TEMP%\a.cer'

- id: effect.mark_of_the_web
  technique: T1553.005
  means: removes or bypasses the Mark-of-the-Web, the Zone.Identifier of a downloaded file
  strong: |
    remove-item|clear-content|set-content|del zone.identifier
  notable: |
    writes: :zone.identifier
    sets: savezoneinformation <on>
    mount-diskimage <temporary>|/downloads/
  weak: |
    unblock-file|mount-diskimage
  examples:
    - Remove-Item a.exe -Stream Zone.Identifier

- id: effect.signing_policy
  technique: T1553.006
  means: modifies the code signing policy, so that unsigned drivers or code may run
  notable: |
    bcdedit testsigning?on|testsigning?yes|nointegritychecks?on|disable_integrity_checks|ddisable_integrity_checks
    csrutil disable|--without
    nvram kext-dev-mode*|amfi_get_out*
    sets: behavioronfailedverify|vulnerabledriverblocklistenable <off>
  examples:
    - bcdedit /set testsigning on

- id: effect.plist
  technique: T1647
  means: modifies a property list (plist) file
  notable: |
    writes: info.plist lsuielement|lsenvironment|lsbackgroundonly
    writes: /applications/*info.plist
  context: |
    writes: * via=defaults|plutil|plistbuddy
    writes: .plist$ via=sed|vi|vim|nano
  examples:
    - plutil -insert LSUIElement -bool true A.app/Contents/Info.plist

- id: effect.rogue_controller
  technique: T1207
  means: registers a rogue domain controller to replicate changes, which is DCShadow
  strong: |
    names: lsadump::dcshadow
  examples:
    - 'a.exe "lsadump::dcshadow /object:a"'

- id: effect.volume_access
  technique: T1006
  means: reads a volume directly, bypassing the file system's access controls
  strong: |
    invoke-ninjacopy|rawcopy*
    new-object|io.file::open*|*filestream::new //./?:|//./physicaldrive*
  notable: |
    reads: harddiskvolumeshadowcopy*
    esentutl -vss
  examples:
    - 'New-Object IO.FileStream "\\.\C:", ''Open'', ''Read'''

- id: effect.rootkit
  technique: T1014
  means: installs a rootkit that hides processes and files
  strong: |
    insmod|modprobe|make|git|gcc *rootkit*|diamorphine*|reptile*|*processhider*|suterusu
    kill -63|-64
    writes: /etc/ld.so.preload *hid*|*rootkit*
  examples:
    - insmod diamorphine.ko
