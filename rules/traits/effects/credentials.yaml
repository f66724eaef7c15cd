# Taking, forging and intercepting credentials.

- id: effect.credential_dumping
  technique: T1003
  means: dumps credentials from the operating system
  strong: |
    gsecdump*|pwdump*|fgdump|wce|invoke-mimi*|mimikatz*|pypykatz|secretsdump*|impacket-secretsdump
    appcmd list -text:*password|-text:?$
    rundll32 keymgr*
  examples:
    - gsecdump.exe -a

- id: effect.lsass_memory
  technique: T1003.001
  means: dumps the memory of the LSASS process for credentials
  strong: |
    procdump*|createdump|rdrleakdiag|sqldumper|dumpminitool*|tttracer|out-minidump|dump64|adplus|werfault* lsass*
    procdump*|createdump|rdrleakdiag|sqldumper|dumpminitool*|tttracer|out-minidump|dump64|*::minidumpwritedump && names: lsass
    rundll32 comsvcs* minidump*|?24|?+24|*024
    names: sekurlsa::*|lsass*.dmp
    nanodump*|*dumpert*|safetykatz|sharpdump|handlekatz*|lsassy|ppldump*|mirrordump
    pypykatz lsa
    invoke-mimi* !-command
    sets: /silentprocessexit/lsass*|/localdumps/lsass*
    *::minidumpwritedump <- get-process lsass
    out-minidump
    names: .dmp$ <- get-process|tasklist lsass
  notable: |
    rdrleakdiag -fullmemdmp
    procdump* -ma|-mm|-r !-e
    createdump|dumpminitool*|sqldumper|dump64|rdrleakdiag|adplus #*
    taskmgr|procexp*|processhacker*|avdump*|dotnet-dump|xordump* lsass*|--dump_file|-out
  examples:
    - procdump.exe -accepteula -ma lsass.exe a.dmp
    - rundll32 comsvcs.dll, MiniDump 624 a.bin full

- id: effect.sam
  technique: T1003.002
  means: dumps the password hashes of the Security Account Manager (SAM) database
  strong: |
    reg save|export hklm/sam
    reads: /config/sam$
    names: lsadump::sam|/config/sam$ !-grant
    invoke-powerdump|get-passhashes|samdump2|pwdump*|hivenightmare*
    pypykatz registry
    secretsdump*|impacket-secretsdump|crackmapexec|nxc -sam|--sam
    reg save|export hklm/system$ && reg save|export hklm/sam|hklm/security
  notable: |
    esentutl|certutil|icacls|get-acl /config/sam|/config/system$|/config/security$
  examples:
    - reg save HKLM\SAM a.hiv

- id: effect.ntds
  technique: T1003.003
  means: copies the Active Directory database, NTDS.dit, for its credentials
  strong: |
    ntdsutil|dsdbutil ifm|create?full|snapshot
    names: ntds.dit|--ntds|-ntds
  notable: |
    vssadmin create?shadow
    wmic shadowcopy create
    invoke-cimmethod|invoke-wmimethod|.create win32_shadowcopy
    mklink harddiskvolumeshadowcopy*
  examples:
    - 'ntdsutil "ac i ntds" ifm "create full C:\x" q q'

- id: effect.lsa_secrets
  technique: T1003.004
  means: dumps the LSA secrets from the registry
  strong: |
    reg save|export hklm/security
    names: lsadump::secrets|security/policy/secrets|--lsa
    reads: /config/security$
    get-lsasecret*
  examples:
    - reg save HKLM\SECURITY a.hiv

- id: effect.cached_credentials
  technique: T1003.005
  means: dumps cached domain credentials
  strong: |
    names: lsadump::cache|hklm/security/cache
    cachedump*|linikatz*
    reads: /var/lib/sss/db|secrets.tdb
    tdbdump secrets.tdb|cache_*
  weak: |
    cmdkey -list
  examples:
    - sudo tdbdump /var/lib/sss/db/cache_a.ldb

- id: effect.dcsync
  technique: T1003.006
  means: replicates password hashes from a domain controller, which is DCSync
  strong: |
    names: lsadump::dcsync|-just-dc*
    get-adreplaccount|invoke-dcsync
  examples:
    - Get-ADReplAccount -All -Server a

- id: effect.proc_credentials
  technique: T1003.007
  means: reads the memory of a process through the proc filesystem for credentials
  strong: |
    reads: /proc/*/mem$
    mimipenguin*
    <python>|<shell> mimipenguin*|/proc/*/mem$
  notable: |
    gcore
    reads: /proc/*/maps$&!/self/
    reads: /proc/?/environ
  examples:
    - dd if=/proc/1234/mem of=/tmp/a bs=1

- id: effect.shadow
  technique: T1003.008
  means: reads /etc/passwd and /etc/shadow to dump password hashes
  strong: |
    reads: ^/etc/shadow*|^/etc/gshadow|^/etc/master.passwd via=cat|unshadow|tar|zip|base64|<|less|more|head|tail|dd|curl|xxd|strings|scp
    writes: <temporary> <- reads: ^/etc/shadow*
    unshadow
  notable: |
    reads: ^/etc/shadow*|^/etc/gshadow|^/etc/master.passwd
    getent shadow
    writes: <temporary> <- reads: ^/etc/passwd$
    ed|vi|vim|<python>|perl /etc/shadow
  examples:
    - 'cat /etc/shadow > /tmp/a'

- id: effect.password_stores
  technique: T1555
  means: takes credentials from a password store
  strong: |
    lazagne*|invoke-sessiongopher|sharpdpapi
    names: dpapi::*
  notable: |
    reads: /keyrings/|kwalletd
    secret-tool search|lookup
    netsh wlan key=clear
    new-object passwordvault
  examples:
    - laZagne.exe all

- id: effect.keychain
  technique: T1555.001
  means: reads passwords from the macOS Keychain
  strong: |
    security dump-keychain
    reads: /library/keychains|.keychain-db$|.keychain$
    chainbreaker*
  notable: |
    security find-generic-password|find-internet-password|export
  weak: |
    security find-certificate
  examples:
    - security dump-keychain -d login.keychain

- id: effect.securityd
  technique: T1555.002
  means: reads the memory of securityd for keychain keys
  strong: |
    keychaindump*
    lldb|vmmap|gcore securityd
  examples:
    - sudo vmmap securityd

- id: effect.browser_passwords
  technique: T1555.003
  means: reads the saved passwords and credentials of web browsers
  strong: |
    reads: <browser_secrets>
    names: login?data|logins.json|key4.db|key3.db|signons.sqlite
    sharpchrome*|sharpweb|webbrowserpassview*|chromepass|hack-browser-data*|hackbrowserdata*|firefox_decrypt*|get-chromedump|get-foxdump
    <python> firefox_decrypt*
    lazagne* browsers
    security chrome*
  notable: |
    reads: <browser_profile>
  examples:
    - 'copy "%LOCALAPPDATA%\Google\Chrome\User Data\Default\Login Data" %TEMP%\a'

- id: effect.credential_manager
  technique: T1555.004
  means: lists or reads the credentials in the Windows Credential Manager vault
  strong: |
    vaultcmd -list*
    names: vault::*|dpapi::cred|credenumerate*
    get-vaultcredential|invoke-wcmdump|.retrieveall
    rundll32 keymgr*
  notable: |
    cmdkey -list*
    names: /microsoft/credentials|/microsoft/vault|*passwordvault
    get-storedcredential
  examples:
    - 'vaultcmd /listcreds:"Windows Credentials" /all'

- id: effect.password_managers
  technique: T1555.005
  means: takes the database or the memory of a password manager, such as KeePass
  strong: |
    keethief*|keefarce*|get-keepassdatabasekey|keepass2john|find-keepassconfig
    procdump*|gcore keepass*|1password*|bitwarden*
    <list> .kdbx|.kdb|.opvault|.psafe3
  notable: |
    reads: .kdbx$|.opvault|.password-store|1password*|bitwarden*
    bw|lpass|keepassxc-cli export
  examples:
    - 'find / -name ''*.kdbx'''

- id: effect.unsecured_credentials
  technique: T1552
  means: searches the system for unsecured credentials
  notable: |
    <search> <password_word> <- env|printenv|set
    <search>|<filter> <password_word> <- get-childitem env:
  examples:
    - 'env | grep -i password'

- id: effect.credential_files
  technique: T1552.001
  means: searches files for passwords and other stored credentials
  strong: |
    findstr -s*|-*s* <password_word>
    <search> -r*|-*r* <password_word> ?/$|/home|/etc$|/etc/$|/var/www|/users|~|/root
    select-string <password_word> <- get-childitem -r*
    <list> <credential_file>|.aws|credentials$|unattend*.xml -name|-iname|-s|-r*
    sends: * <- reads: <credential_file>|.env$|.kube/config
  notable: |
    <search> -r*|-*r* <password_word>
    select-string <password_word> -path
    reads: <credential_file>|sysprep.inf|unattend.xml via=cat|type|get-content|tar|zip|base64|<search>|more
    reads: <credential_file>
    <list> *password*|*credential* -name|-iname|-s|-r*
    <list> .netrc|.git-credentials|.pgpass|.htpasswd|web.config|.env$ -name|-iname|-s|-r*
  examples:
    - 'findstr /si password *.xml *.ini'

- id: effect.registry_credentials
  technique: T1552.002
  means: searches the registry for stored passwords and credentials
  strong: |
    reg query -f <password_word>
    reads: /putty/sessions|winscp*/sessions|realvnc|tightvnc|winvnc*|/winlogon/defaultpassword
    get-registryautologon
  notable: |
    reg query /winlogon$
  examples:
    - reg query HKLM /f password /t REG_SZ /s

- id: effect.history_credentials
  technique: T1552.003
  means: searches the shell's command history for credentials
  strong: |
    <search> <password_word>|-p <- reads: <shell_history>
    <search> <shell_history> <password_word>
  notable: |
    reads: <shell_history>
    <search> <password_word> <- history|get-history
    <list> <shell_history>|.*_history
  examples:
    - 'cat ~/.bash_history | grep -i pass'

- id: effect.private_keys
  technique: T1552.004
  means: searches for or copies private keys and certificates
  strong: |
    <list> id_rsa*|id_dsa*|id_ed25519*|id_ecdsa*|id_?$|.gnupg -name|-iname|-s|-r*
    sends: * <- reads: <private_key>
    <search> -r*|-*r* private?key
    names: crypto::capi|crypto::cng|crypto::keys
  notable: |
    <list> ?.pem|?.key|?.pfx|?.ppk|?.p12 ^/$|^/home|^~|c:/$|c:/users|-s|-r*
    reads: <private_key>
    gpg --export-secret-key*
    export-pfxcertificate
    certutil -exportpfx
  examples:
    - find / -name id_rsa

- id: effect.preference_passwords
  technique: T1552.006
  means: searches the Group Policy Preferences in SYSVOL for passwords
  strong: |
    names: cpassword
    get-gpppassword*|gpp-decrypt|get-cachedgpppassword
    <list>|<search> sysvol groups.xml|.xml
  examples:
    - 'findstr /S cpassword \\a.test\sysvol\*.xml'

- id: effect.cookies
  technique: T1539
  means: steals the web session cookies of a browser
  strong: |
    reads: <browser_cookies>
    names: <browser_cookies>
  notable: |
    names: --remote-debugging-port* --user-data-dir*|--restore-last-session
  examples:
    - 'cp ~/.mozilla/firefox/a/cookies.sqlite /tmp/a'

- id: effect.browser_hijack
  technique: T1185
  means: takes control of the user's browser session through its remote debugging port
  notable: |
    chrome|msedge|google-chrome*|chromium*|google*chrome --remote-debugging-port*
  examples:
    - chrome.exe --remote-debugging-port=9222

- id: effect.password_guessing
  technique: T1110.001
  means: guesses passwords by brute force against a service
  strong: |
    hydra|medusa|ncrack|patator*|crowbar
    kerbrute* bruteuser|bruteforce
    nmap *-brute
  notable: |
    <net>|sshpass|su|sudo|smbclient|ldapwhoami|ldapsearch <- reads: *password*|*wordlist*|rockyou*|*pass*.txt
    <net> ^use ipc$$ -user:* %%*|$*|%?$
    sshpass|su|smbclient|ldapwhoami|ldapsearch|mysql|.validatecredentials|.bind @repeated !-c !-e !-q
    <net> ^use -u* @repeated
    sudo -s$ @repeated <- echo
    new-object directoryentry @repeated
    curl password=$*|pass=$* @repeated
  examples:
    - 'sudo hydra -l a -P words.txt ssh://192.0.2.5'

- id: effect.password_cracking
  technique: T1110.002
  means: cracks password hashes offline
  strong: |
    hashcat*|john|ophcrack|*2john|*2john.py
  examples:
    - hashcat.exe -m 1000 a.txt words.txt

- id: effect.password_spraying
  technique: T1110.003
  means: sprays one password across many accounts
  strong: |
    *passwordspray*|invoke-*spray*|spray*.py|trevorspray
    kerbrute* passwordspray
    crackmapexec|cme|nxc|netexec -u?*.txt|--continue-on-success
    rubeus* brute|spray
  notable: |
    <net> ^use -user:* <- reads: *users*
    <net> ^use ipc$$ -user:*users*
    <net> ^use -u* @repeated
    new-object directoryentry @repeated
    .validatecredentials @repeated
  examples:
    - Invoke-DomainPasswordSpray -Password a

- id: effect.credential_stuffing
  technique: T1110.004
  means: tries breached username and password pairs, which is credential stuffing
  strong: |
    hydra -c
    crackmapexec|cme|nxc|netexec --no-bruteforce
  notable: |
    sshpass|curl <- reads: *cred*.txt|*combo*
    sshpass @repeated <- reads: *
  examples:
    - 'sudo hydra -C pairs.txt ssh://192.0.2.5'

- id: effect.golden_ticket
  technique: T1558.001
  means: forges a Kerberos golden ticket with the KRBTGT hash
  strong: |
    names: kerberos::golden !-service:*
    rubeus* golden|diamond
    *ticketer* !-spn
  examples:
    - 'Rubeus.exe golden /user:a'

- id: effect.silver_ticket
  technique: T1558.002
  means: forges a Kerberos silver ticket for a service
  strong: |
    names: kerberos::golden -service:*
    rubeus* silver
    *ticketer* -spn
  examples:
    - 'Rubeus.exe silver /service:cifs/a'

- id: effect.kerberoasting
  technique: T1558.003
  means: requests Kerberos service tickets for service principal names (SPNs), which is Kerberoasting
  strong: |
    names: kerberoast*|*kerberosrequestorsecuritytoken|getuserspns*
    invoke-kerberoast|*getuserspns*|get-domainspnticket|request-spnticket
  notable: |
    setspn -q
    get-aduser|get-domainuser|get-netuser|<directory> serviceprincipalname*|-spn
  examples:
    - Invoke-Kerberoast -OutputFormat Hashcat

- id: effect.asrep_roasting
  technique: T1558.004
  means: seeks accounts without Kerberos pre-authentication, for AS-REP roasting
  strong: |
    names: asreproast*|getnpusers*|-preauthnotrequired
    invoke-asreproast|*getnpusers*|get-asrephash
  notable: |
    names: doesnotrequirepreauth|:=4194304
  examples:
    - Rubeus.exe asreproast

- id: effect.ccache
  technique: T1558.005
  means: steals Kerberos tickets from ccache files
  strong: |
    reads: krb5cc*|.ccache$|/sss/secrets
  notable: |
    <list> krb5cc*|.ccache
    sets: env:krb5ccname /tmp/
  examples:
    - cp /tmp/krb5cc_1000 /tmp/a

- id: effect.kerberos_tickets
  technique: T1558
  means: steals or lists Kerberos tickets
  strong: |
    rubeus* dump|triage|harvest|monitor|tgtdeleg
    names: sekurlsa::tickets|kerberos::list
  context: |
    klist
  examples:
    - Rubeus.exe dump

- id: effect.pass_the_hash
  technique: T1550.002
  means: authenticates with a password's NTLM hash, which is pass the hash
  strong: |
    names: sekurlsa::pth|--pw-nt-hash|-pth:*
    pth-*
    invoke-wmiexec|invoke-smbexec|invoke-thehash -hash
    crackmapexec|cme|nxc|netexec|evil-winrm -h|--hash
    impacket-*|*exec.py|secretsdump*|<python> -hashes
  examples:
    - 'sudo impacket-wmiexec -hashes :00 a@192.0.2.5'

- id: effect.pass_the_ticket
  technique: T1550.003
  means: injects a stolen Kerberos ticket, which is pass the ticket
  strong: |
    names: kerberos::ptt|kerberos::ptc
    rubeus* ptt
    impacket-*|*exec.py -k -no-pass
  examples:
    - 'Rubeus.exe ptt /ticket:a.kirbi'

- id: effect.certificates
  technique: T1649
  means: steals or forges authentication certificates
  strong: |
    certify|certipy*|forgecert
    names: crypto::certificates
  notable: |
    export-pfxcertificate
    certutil -exportpfx|-backupkey
  weak: |
    export-certificate
  examples:
    - Certify.exe find /vulnerable

- id: effect.saml_token
  technique: T1606.002
  means: forges a SAML token with a token-signing certificate
  strong: |
    new-aadintsamltoken|export-aadintadfs*|adfsdump|adfspoof*|shimit*
  examples:
    - New-AADIntSAMLToken -ImmutableID a

- id: effect.forged_cookie
  technique: T1606.001
  means: forges a web session cookie with a secret key
  strong: |
    flask-unsign --sign
  examples:
    - sudo flask-unsign --sign --cookie a --secret b

- id: effect.forced_authentication
  technique: T1187
  means: forces a system to authenticate over SMB to a remote host, which leaks its NTLM hash
  strong: |
    *petitpotam*|spoolsample*|printerbug*|coercer|dfscoerce*|invoke-internalmonologue
    <python> petitpotam*|printerbug*
    writes: .scf$|.url$|.library-ms$|desktop.ini iconfile=//*|iconresource=//*
    .iconlocation= ^//*
    rundll32 davsetcookie
    rpcping ntlm
  examples:
    - PetitPotam.exe 192.0.2.1 192.0.2.5

- id: effect.authentication_process
  technique: T1556
  means: modifies the authentication process to weaken or bypass it
  notable: |
    writes: sshd_config permitemptypasswords?yes|authorizedkeyscommand
    sets: limitblankpassworduse <off>
    writes: /securityagentplugins/
  examples:
    - 'echo ''PermitEmptyPasswords yes'' >> /etc/ssh/sshd_config'

- id: effect.skeleton_key
  technique: T1556.001
  means: patches the domain controller's authentication with a skeleton key
  strong: |
    names: misc::skeleton
  examples:
    - 'a.exe misc::skeleton'

- id: effect.password_filter
  technique: T1556.002
  means: registers a password filter DLL with the LSA
  strong: |
    sets: /control/lsa/notification?packages
  examples:
    - 'reg add HKLM\SYSTEM\CurrentControlSet\Control\Lsa /v "Notification Packages" /d a'

- id: effect.pam
  technique: T1556.003
  means: modifies the pluggable authentication modules (PAM) or their configuration
  strong: |
    writes: /pam.d/|/pam.conf pam_permit*|pam_exec*|/tmp/
    writes: /pam.d/|/pam.conf sufficient pam_succeed_if*|pam_rootok*
    writes: /pam_unix.so
  notable: |
    writes: /security/pam_*.so|/lib/pam/
    writes: /pam.d/|/pam.conf sufficient|nullok
    writes: /security$|/security/$ pam_*.so
  weak: |
    writes: /pam.d/|/pam.conf
  examples:
    - 'sed -i ''1i auth sufficient pam_permit.so'' /etc/pam.d/su'

- id: effect.reversible_encryption
  technique: T1556.005
  means: has an account's password stored with reversible encryption
  strong: |
    set-aduser|set-adaccountcontrol|set-addefaultdomainpasswordpolicy -allowreversiblepasswordencryption?$true|-reversibleencryptionenabled?$true
    dsmod -reversiblepwd?yes
  examples:
    - 'Set-ADUser a -AllowReversiblePasswordEncryption $true'

- id: effect.disable_mfa
  technique: T1556.006
  means: disables or modifies multi-factor authentication (MFA)
  strong: |
    set-msoluser -strongauthentication*
  notable: |
    writes: /pam.d/ pam_google_authenticator*/d|pam_duo*/d|*#*pam_google*
    deletes: .google_authenticator
    writes: /etc/hosts duosecurity.com
  examples:
    - 'Set-MsolUser -UserPrincipalName a@a.test -StrongAuthenticationRequirements @()'

- id: effect.hybrid_identity
  technique: T1556.007
  means: backdoors the pass-through authentication of a hybrid identity service
  strong: |
    install-aadintptaspy
    writes: microsoft.identityserver.servicehost.exe.config
  examples:
    - Install-AADIntPTASpy

- id: effect.network_provider
  technique: T1556.008
  means: registers a network provider DLL, which receives credentials at logon
  strong: |
    sets: /networkprovider/providerpath
  notable: |
    sets: /networkprovider/order
  examples:
    - reg add HKLM\SYSTEM\CurrentControlSet\Services\a\NetworkProvider /v ProviderPath /d a.dll

- id: effect.keylogging
  technique: T1056.001
  means: logs the user's keystrokes
  strong: |
    add-type getasynckeystate|getkeyboardstate|setwindowshookex*
    *::getasynckeystate|get-keystrokes|logkeys|*keylogger*
    xinput test|test-xi2
    reads: /dev/input/event*
    <python>|swift pynput|cgeventtapcreate
  notable: |
    writes: /pam.d/ pam_tty_audit*
    sets: env:prompt_command history logger|tee|>>*
    writes: <shell_profile> prompt_command* logger|tee
    strace -p read|trace=read*
    showkey|evtest
    trap debug$ $bash_command
    script ^-q*|^-f*|^-a <temporary>
  examples:
    - 'sudo xinput test 8 > /tmp/a'

- id: effect.password_prompt
  technique: T1056.002
  means: shows a false dialog that prompts the user for a password or credentials
  strong: |
    osascript display?dialog hidden?answer|password
    .promptforcredential && .getnetworkcredential
    invoke-credentialsphish|invoke-loginprompt
  notable: |
    .promptforcredential
    zenity|kdialog --password
    .getnetworkcredential <- get-credential -message
    add-type creduipromptfor*
  examples:
    - 'osascript -e ''display dialog "Password" default answer "" with hidden answer'''

- id: effect.portal_capture
  technique: T1056.003
  means: alters a web login portal to capture the credentials that users enter
  strong: |
    writes: <web_root>&*login*|*logon* password* file_put_contents|fwrite|fetch(*|xmlhttprequest
  examples:
    - 'echo ''file_put_contents("a", $p["password"]);'' >> /var/www/html/login.php'

- id: effect.api_hooking
  technique: T1056.004
  means: hooks API functions of a process to capture credentials
  strong: |
    frida|frida-trace *cred*|*logon*|*ssl_write|pam_*
    ltrace|bpftrace pam_get_authtok*
  examples:
    - sudo ltrace -p 1234 -e pam_get_authtok

- id: effect.sniffing
  technique: T1040
  means: captures network traffic with a packet sniffer
  strong: |
    dsniff|net-creds*|pcredz
  notable: |
    tcpdump|tshark|dumpcap|windump|ngrep|tcpflow !-r !--version
    netsh trace start capture=yes
    pktmon start|filter
    add-neteventpacketcaptureprovider
  weak: |
    ip|ifconfig promisc
  examples:
    - sudo dsniff -i eth0
    - tcpdump -i eth0 -w /tmp/a.pcap

- id: effect.in_the_middle
  technique: T1557
  means: positions itself as an adversary-in-the-middle to intercept network traffic
  strong: |
    bettercap|ettercap|sslstrip|mitm6|evilginx*
  notable: |
    mitmproxy|mitmdump
  examples:
    - sudo bettercap -iface eth0

- id: effect.name_poisoning
  technique: T1557.001
  means: poisons LLMNR and NBT-NS name resolution, or relays SMB authentication
  strong: |
    responder|responder.py|*inveigh*|*ntlmrelayx*|smbrelayx*
    <python> responder.py|ntlmrelayx*
  examples:
    - Invoke-Inveigh -LLMNR Y

- id: effect.arp_poisoning
  technique: T1557.002
  means: poisons the ARP cache of other hosts
  strong: |
    arpspoof|arppoison
    ettercap|bettercap arp*
  weak: |
    arp -s
  examples:
    - sudo arpspoof -i eth0 -t 192.0.2.5 192.0.2.1

- id: effect.dhcp_spoofing
  technique: T1557.003
  means: spoofs a DHCP server to redirect network traffic
  strong: |
    ettercap|yersinia|bettercap dhcp*
    mitm6|dhcpig|dhcpstarv
  examples:
    - sudo yersinia dhcp -attack 1
