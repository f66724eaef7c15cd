# Learning about the host, its network and its domain.

- id: effect.system_information
  technique: T1082
  means: gathers system information, such as the operating system version and the hardware
  context: |
    systeminfo|uname|hostname|hostnamectl|sw_vers|system_profiler|lsb_release|lscpu|lshw|dmidecode|ver|get-computerinfo|uptime|msinfo32|get-hotfix|environment::osversion|environment::machinename|printenv|lsmod|kldstat
    <wmi> win32_operatingsystem|win32_computersystem*|win32_bios|win32_processor|win32_baseboard|^os|^cpu|^bios|^computersystem|^baseboard|^qfe|^csproduct|^memphysical
    reads: /etc/*release|/etc/issue|/proc/version|/proc/cpuinfo|/proc/meminfo|/dmi/id/|machineguid|/windows?nt/currentversion$|/currentversion/productname|/services/disk/enum
    sysctl -a|hw.*|machdep.*|kern.*
    env|set !*?
    get-childitem ^env:$
    echo|write-output %computername%|$env:computername
    wmic ^diskdrive|^nic|^memorychip|^desktopmonitor|^path?win32_videocontroller
    ioreg|sysinfo|arch|nproc|lsmem|vmstat|kenv|bcdedit !-set !-delete*
    names: $psversiontable|$env:processor_*
  examples:
    - uname -a

- id: effect.current_user
  technique: T1033
  means: finds the name of the current user, and who is logged on
  notable: |
    whoami -priv|-all
    invoke-userhunter|find-domainuserlocation|get-netloggedon|psloggedon*
  context: |
    whoami|id|who|w|users|logname|quser|qwinsta|last|*windowsidentity::getcurrent|environment::username
    query user|session
    <wmi> win32_loggedonuser|username|useraccount?get
    echo|write-output|write-host ^%username%|^$env:username|^$user$|^%userdomain%*
    echo|write-output|printenv ^$logname|^$username|^user$|^logname$
    finger|lslogins|loginctl !*@* !enable* !terminate*
  examples:
    - whoami /priv

- id: effect.processes
  technique: T1057
  means: lists the running processes
  notable: |
    tasklist|get-process|<search> lsass*
  context: |
    ps|tasklist|get-process|pgrep|pidof|top|pstree|qprocess|pslist*|*process::getprocesses*
    <wmi> win32_process|^process !call
    <list> ^/proc/#*|^/proc/?$|^/proc$
    query process
  examples:
    - 'tasklist /fi "imagename eq lsass.exe"'

- id: effect.services
  technique: T1007
  means: lists the system's services
  context: |
    sc query|queryex|qc
    tasklist -svc
    <net> ^start$ !start?*
    get-service
    systemctl list-units|list-unit-files|--type*|status
    service --status-all|-e
    launchctl list|print
    chkconfig --list
    <wmi> win32_service|^service
    initctl|rc-status|rcctl|sv list|ls|status
    systemctl !*?
    <list> /etc/init.d
  examples:
    - sc query state= all

- id: effect.windows
  technique: T1010
  means: lists the open application windows and their titles
  weak: |
    names: mainwindowtitle|enumwindows|getforegroundwindow|getwindowtext*
    wmctrl -l*
    xdotool search|getactivewindow|getwindowname
    xwininfo|xlsclients|lsappinfo
    osascript every?window|name?of?window*|frontmost|every?process
  examples:
    - 'Get-Process | Select-Object MainWindowTitle'

- id: effect.query_registry
  technique: T1012
  means: queries the Windows registry for keys and values
  context: |
    reads: ^hk*
    .opensubkey|microsoft.win32.registry::getvalue|.regread
    <wmi>|invoke-wmimethod|invoke-cimmethod stdregprov get*|enum*
    regedit -e
  examples:
    - reg query HKLM\SOFTWARE\Microsoft

- id: effect.network_configuration
  technique: T1016
  means: gathers the network configuration, such as IP addresses, interfaces and routes
  weak: |
    fetches: ipify.org|ifconfig.me|icanhazip.com|ipinfo.io|ip-api.com|checkip.*|ifconfig.co|myexternalip.com
  context: |
    ipconfig !-flushdns !-renew !-release
    ifconfig|getmac|get-netipconfiguration|get-netipaddress|get-netadapter|get-netroute|get-dnsclient*|iwconfig|iptables-save|get-netfirewallrule
    ip ^a$|^addr*|^r$|^route|^link|?addr*|?route !add !del !set !flush
    route print|-n
    arp -a
    netstat -r|-rn|-nr
    nbtstat -n|-c
    netsh show
    <net> ^config
    networksetup -list*|-get*
    scutil --dns|--proxy
    iptables -l|-s$|--list|-nl
    <wmi> win32_networkadapter*|^nicconfig
    reads: /etc/resolv.conf
    nmcli|resolvectl|ifconfig|networkctl show|status|device|list
    nft list
    ufw status
    pfctl -s*
    route !add !del* !change
  examples:
    - 'curl -s https://ifconfig.me'

- id: effect.internet_check
  technique: T1016.001
  means: checks for Internet connectivity
  context: |
    ping|test-connection|test-netconnection|tracert|traceroute 8.8.8.8|1.1.1.1|8.8.4.4|9.9.9.9|.com|.org|.net|.test|.example
    tracert|traceroute
    fetches: msftconnecttest.com|msftncsi.com|generate_204|captive.apple.com|://www.google.com$|://google.com$
    curl -i$|-is|-si|--head
  examples:
    - ping -c 1 a.test

- id: effect.wifi
  technique: T1016.002
  means: lists Wi-Fi networks, their profiles and their passwords
  strong: |
    netsh wlan key=clear
    reads: /networkmanager/system-connections via=cat|<search>
  notable: |
    security airport*
    nmcli --show-secrets|show-password|-s$
  weak: |
    netsh wlan show|export
    nmcli wifi
    airport|iwlist
    iw scan
    networksetup -listpreferredwirelessnetworks|-getairportnetwork
  examples:
    - netsh wlan show profile name=a key=clear

- id: effect.remote_systems
  technique: T1018
  means: lists other computers and hosts on the network
  strong: |
    adidnsdump
  notable: |
    <net> ^group domain?computers|domain?controllers
    nltest -dclist*|-dsgetdc*
    <directory> computer|objectcategory=computer|dclist|computers_*
    get-domaincomputer|get-netcomputer|get-domaincontroller|get-netdomaincontroller|nbtscan|netdiscover|arp-scan|fping
    nmap -sn|-sp
    ping|test-connection|nslookup #*.#*.#*.$*|#*.#*.#*.%*|#*.#*.#*.(*|#*.#*.#*.#*,*
    ping|test-connection|nslookup|host|arping @repeated #*.#*.#*.*|$*.$* !<local_host> !8.8.8.8
  weak: |
    <net> ^view
    get-adcomputer|get-addomaincontroller|get-netneighbor
    arp -a|-n|-an
    ip ^n$|^neigh*|tcp_metrics
    reads: known_hosts
    <wmi> ds_computer|win32_ntdomain|^ntdomain
    <lookup> _ldap._tcp*|_kerberos._tcp*
    netdom query dc|workstation|server|pdc
  context: |
    reads: /etc/hosts$
    ping|test-connection <bare_address>|?#*.#*.#*.#* !127.0.0.1
  examples:
    - sudo adidnsdump -u a 192.0.2.5
    - net view /domain

- id: effect.port_scan
  technique: T1046
  means: scans remote hosts for open ports and network services
  strong: |
    invoke-portscan|fscan*|masscan|zmap|rustscan
  notable: |
    nmap|naabu|advanced_port_scanner*|advanced_ip_scanner*|netscan !--version
    <netcat> -z*|-*z* #*-#*|#*?#*?#*?#*?#*?#*
    sends: /dev/tcp/*/$*|/dev/tcp/*/{*|/dev/tcp/*/#*?#*
    test-netconnection|.connect|.connectasync|.beginconnect $_|$port|$p$ !localhost !127.0.0.1
    dns-sd -b
    sends: /dev/tcp/ && seq
    test-netconnection|new-object -port|sockets.tcpclient <- foreach-object
    test-netconnection|<netcat>|.connect|.connectasync|.beginconnect @repeated <bare_address>|?#*.#*.#*.*|-port !<local_host>
    sends: /dev/tcp/&!<local_host> @repeated
    nikto|nuclei|unicornscan|nbtscan|sslscan|whatweb
  weak: |
    <netcat> -z*|-*z*
    test-netconnection -port
  examples:
    - sudo masscan -p 445 192.0.2.0/24
    - nmap -sS 192.0.2.0/24
    - 'nuclei -u https://a.test'

- id: effect.connections
  technique: T1049
  means: lists the active network connections
  context: |
    netstat|ss|get-nettcpconnection|get-netudpendpoint|sockstat|get-smbsession|get-smbconnection|get-netsession
    lsof -i*|-*i
    <net> ^session*|^use$ !use?*
    reads: /proc/net/tcp*|/proc/net/udp*
    who|w -a|-i
  examples:
    - netstat -ano

- id: effect.local_groups
  technique: T1069.001
  means: lists the local permission groups and their members
  weak: |
    <net> ^localgroup !-add !-delete
    get-localgroup|get-localgroupmember|get-netlocalgroup*
    <wmi> win32_group*|^group
    dscl /groups* -list|list|-read|read|ls
    dscacheutil group
    dseditgroup read|checkmember
    dsmemberutil|lid
  context: |
    groups
    id !-u !-un
    getent ^group
    reads: ^/etc/group$
    whoami -groups
  examples:
    - net localgroup administrators

- id: effect.domain_groups
  technique: T1069.002
  means: lists the domain's permission groups and their members
  notable: |
    <net> ^group|^localgroup|^groups -domain|-dom|-do !-add
    get-domaingroup*|get-netgroup*|find-localadminaccess|invoke-enumeratelocaladmin|find-gpocomputeradmin
    <directory> group|objectcategory=group|objectclass=group|domain?admins
  weak: |
    get-adgroup|get-adgroupmember|get-adprincipalgroupmembership
    <wmi> ds_group|win32_groupindomain
    get-aduser memberof
  examples:
    - 'net group "Domain Admins" /domain'

- id: effect.local_accounts
  technique: T1087.001
  means: lists the local user accounts
  notable: |
    <search> :0:*|x:0*|$3*0 /etc/passwd
  weak: |
    <net> ^user|^users !-add !-delete !-domain !-active* !user?*?*
    <net> ^localgroup !-add !-delete
    get-localuser|lastlog
    <wmi> win32_useraccount|^useraccount
    dscl /users* -list|list|ls|-read|read|readall
    dscacheutil user
    reads: ^/etc/passwd$|^/etc/sudoers$ via=cat|cut|awk|less|more
    compgen -u
    lslogins|logins
    lsof -u
    pw usershow
    query user
    adsi winnt://*
  context: |
    getent ^passwd
    reads: ^/etc/passwd$
  examples:
    - 'grep ''x:0:'' /etc/passwd'
    - net user

- id: effect.domain_accounts
  technique: T1087.002
  means: lists the user accounts of the Active Directory domain
  strong: |
    sharphound*|invoke-bloodhound|bloodhound*|ldapdomaindump|windapsearch*|adrecon*|invoke-adrecon|enum4linux*
    kerbrute* userenum
  notable: |
    <net> ^user|^users|^group -domain|-dom|-do !-add
    get-domainuser|get-netuser|adexplorer*
    <directory> user|person|objectcategory=person|objectclass=user|admincount*|samaccountname|admincountdmp
    adfind
    rpcclient enumdomusers
    dscl active?directory
    names: ldap://* && .findall|.findone
  weak: |
    get-aduser|ldapsearch|ldifde|csvde
    get-adobject|dsquery|dsget user*
    <wmi> ds_user|/directory/ldap
  examples:
    - SharpHound.exe -c All
    - net user /domain

- id: effect.email_accounts
  technique: T1087.003
  means: lists email accounts and the global address list
  strong: |
    get-globaladdresslist !-identity
  weak: |
    get-mailbox|get-recipient|get-addresslist
  examples:
    - Get-GlobalAddressList

- id: effect.files
  technique: T1083
  means: lists or searches files and directories
  notable: |
    <list> <document> -r*|-s|-name|-iname c:/$|c:/users|^/$|/home|/users|~|*userprofile*
  weak: |
    <list> ^/$|c:/$|c:/users$|^/home$|^/users$ -r*|-s|-name|-iname|-type|-*r
  context: |
    <list>
  examples:
    - 'dir /s C:\Users\*.docx'
    - ls -la /etc

- id: effect.peripherals
  technique: T1120
  means: lists the attached peripheral devices, such as USB drives and printers
  weak: |
    lsusb|get-pnpdevice|get-printer|lpstat|usb-devices
    <wmi> win32_pnpentity|win32_usb*|win32_printer|^printer|win32_keyboard|win32_sounddevice
    system_profiler spusb*|spbluetooth*|spprinters*|spcamera*
    ioreg iousb
    fsutil fsinfo drives
    pnputil -enum-devices
    reads: /enum/usbstor
  context: |
    lspci
  examples:
    - system_profiler SPUSBDataType

- id: effect.system_time
  technique: T1124
  means: reads the system time or the time zone
  weak: |
    <net> ^time
  context: |
    w32tm -tz|-query|-stripchart
    tzutil -g
    get-timezone|hwclock
    get-date|date|timedatectl|time !*?
    date|time -t$|-u$
    systemsetup -gettimezone|-getnetworktimeserver|-gettime|-getdate
    <wmi> win32_timezone|^timezone|localdatetime
    echo|write-output %time%|%date%
    datetime::now|datetime::utcnow|timezoneinfo::local
    ntpq|chronyc -p|tracking|sources
  examples:
    - net time \\192.0.2.5

- id: effect.shares
  technique: T1135
  means: lists network shares and shared folders
  strong: |
    invoke-sharefinder|find-domainshare|snaffler|smbmap|sharpshares
  notable: |
    <net> ^view //*|-all
    smbclient -l
  weak: |
    <net> ^view|^share$ !=*
    get-smbshare|get-netshare|showmount|smbstatus|smbtree|get-smbmapping
    smbutil view
    sharing -l
    <wmi> win32_share|^share
    reads: /etc/exports|/etc/samba/smb.conf
    exportfs -v|-s
    df -ah|-t?nfs|-t?cifs
  examples:
    - Invoke-ShareFinder -CheckShareAccess

- id: effect.password_policy
  technique: T1201
  means: reads the password policy
  notable: |
    <net> ^accounts -domain
    get-domainpolicy*|get-passpol
  weak: |
    <net> ^accounts !-max* !-min* !-lockout* !-unique*
    get-addefaultdomainpasswordpolicy|get-adfinegrainedpasswordpolicy
    chage -l
    pwpolicy *getaccountpolicies|*getglobalpolicy|*getpolicy
    secedit -export
    reads: pwquality.conf|/etc/login.defs|/pam.d/common-password|/pam.d/system-auth|/pam.d/password-auth|/pam.d/passwd
    reads: /etc/security/faillock.conf|/etc/pam.d/login
    rpcclient getdompwinfo
    <directory> lockoutthreshold|minpwdlength|maxpwdage
  examples:
    - net accounts /domain

- id: effect.browser_information
  technique: T1217
  means: gathers a browser's bookmarks and history
  notable: |
    names: places.sqlite|bookmarks.plist|/default/bookmarks|/default/history|/safari/history.db
    reads: places.sqlite|bookmarks.plist|/default/bookmarks|/default/history|/safari/history.db|/favorites
    <list> bookmarks|/favorites
  examples:
    - find / -name places.sqlite

- id: effect.domain_trusts
  technique: T1482
  means: lists the trust relationships of the domain
  notable: |
    nltest -domain_trusts|-trusted_domains|-all_trusts
    get-adtrust|get-domaintrust*|get-netdomaintrust|get-foresttrust|get-netforesttrust|.getalltrustrelationships
    <directory> trusteddomain|trustdmp
    netdom query trust
  weak: |
    get-adforest|get-addomain
    *activedirectory.forest::*|*activedirectory.domain::*
    nltest -parentdomain
  examples:
    - nltest /domain_trusts

- id: effect.software
  technique: T1518
  means: lists the installed software and its versions
  context: |
    <wmi> win32_product|^product !call
    reads: /currentversion/uninstall|/internet?explorer/svcversion
    get-package|get-appxpackage|dpkg-query
    dpkg -l|--list|--get-selections
    rpm -qa
    apt|yum|dnf|brew|snap|winget|choco|pip|pip3|flatpak list
    pkgutil --pkgs
    system_profiler spapplications*
    <list> ^/applications|?/applications$|program?files$
    plistbuddy|defaults|mdls cfbundle*version*|kmditemversion
  examples:
    - dpkg -l

- id: effect.security_software
  technique: T1518.001
  means: looks for the security software, antivirus and firewall that are installed
  strong: |
    <wmi> antivirusproduct|antispywareproduct|firewallproduct
  notable: |
    <search>|<filter>|get-process|get-service|pgrep|sc|tasklist|find <security_product>|virus|antivirus !stop !config !delete !-name
  weak: |
    get-mpcomputerstatus|get-mppreference|get-mpthreat*|get-netfirewallprofile|get-applockerpolicy
    get-process|get-service <security_product>
    netsh *firewall show
    fltmc !unload
    spctl|csrutil --status|status
    socketfilterfw --get*
    get-ciminstance|get-wmiobject msft_mp*|securitycenter*
    get-netfirewallrule|auditpol !-set !-clear !-remove
    systemextensionsctl list
  context: |
    sestatus|getenforce|aa-status
  examples:
    - 'wmic /namespace:\\root\SecurityCenter2 path AntiVirusProduct get displayName'

- id: effect.backup_software
  technique: T1518.002
  means: looks for the backup software that is installed
  notable: |
    <search>|<filter>|get-process|get-service|pgrep|sc|tasklist veeam*|acronis*|backupexec*|commvault*|bacula*|macrium* !stop
  weak: |
    wbadmin get
    tmutil destinationinfo|listbackups|status
    vssadmin list
  examples:
    - 'tasklist | findstr /i veeam'

- id: effect.location
  technique: T1614
  means: finds the geographic location of the system
  weak: |
    fetches: ipinfo.io|ip-api.com|ipapi.co|geoip*|freegeoip*|geolocation*|ipwho.is
    new-object geocoordinatewatcher
  context: |
    get-winhomelocation|get-timezone
    reads: /etc/timezone|/international/geo
  examples:
    - 'curl https://ipinfo.io/json'

- id: effect.language
  technique: T1614.001
  means: finds the system language and keyboard layout
  weak: |
    reads: /nls/language|/keyboard?layout/preload|/control?panel/international
  context: |
    get-winsystemlocale|get-culture|get-uiculture|get-winuserlanguagelist|locale|*cultureinfo::current*|*cultureinfo::installed*
    chcp|localectl !#* !set-*
    dism -get-intl
    defaults read applelanguages|applelocale
    reads: /etc/default/locale|/etc/locale.conf
    echo|printenv|<search> ^$lang$|^lang$
    <wmi> oslanguage|muilanguages|locale
  examples:
    - reg query HKLM\SYSTEM\CurrentControlSet\Control\Nls\Language

- id: effect.group_policy_discovery
  technique: T1615
  means: gathers the Group Policy settings of the domain
  notable: |
    get-domaingpo*|get-netgpo*
  weak: |
    gpresult|get-gpo|get-gporeport|get-gpresultantsetofpolicy
  examples:
    - Get-DomainGPO

- id: effect.drivers
  technique: T1652
  means: lists the device drivers and kernel modules
  weak: |
    driverquery|get-windowsdriver
    <wmi> win32_systemdriver|win32_pnpsigneddriver|^sysdriver
    pnputil -enum-drivers|-e
  context: |
    lsmod|kextstat|modinfo|kldstat
    kmutil showloaded
    reads: /proc/modules
    <list> /lib/modules|/system32/drivers
  examples:
    - driverquery /v

- id: effect.logs
  technique: T1654
  means: enumerates and searches system and event logs
  notable: |
    get-eventlog|get-winevent|wevtutil security !cl !sl
  weak: |
    get-eventlog|get-winevent|psloglist*|ausearch|aureport|lastb
    wevtutil qe|query-events|epl|el|enum-logs
    reads: <login_log>|<system_log>
    log ^show|^collect|^stream
  context: |
    journalctl !--vacuum* !--rotate
  examples:
    - 'wevtutil qe Security /c:10'

- id: effect.virtual_machines
  technique: T1673
  means: lists the virtual machines on the host
  weak: |
    get-vm
    virsh|vboxmanage|vmrun|prlctl|qm list
    esxcli vm list
    vim-cmd vmsvc/getallvms
  examples:
    - sudo virsh list --all

- id: effect.storage
  technique: T1680
  means: lists the local drives, disks and volumes
  context: |
    lsblk|df|blkid|findmnt|get-volume|get-disk|get-psdrive|get-partition|get-physicaldisk|vol|*driveinfo::getdrives
    fdisk|parted -l
    diskutil list|info
    fsutil fsinfo
    <wmi> win32_logicaldisk|win32_diskdrive|win32_volume|^logicaldisk|^diskdrive|^volume
  examples:
    - lsblk -f
