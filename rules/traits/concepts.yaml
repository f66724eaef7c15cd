# What code names, in any language, in the order of ATT&CK's tactics.

# Means that most programs have.

- id: concept.fetch
  means: names a way to fetch from the network
  phrases: |
    downloadstring|downloadfile|downloaddata|net.webclient|invoke-webrequest|invoke-restmethod|iwr|irm|bitstransfer|bitsadmin|urlcache
    xmlhttp|serverxmlhttp|winhttprequest|urldownloadtofile|internetopenurl|internetreadfile|winhttpreaddata|httpwebrequest|httpclient|webrequest]|inetget
    curl|wget|tftp|ftpget|lwp::simple|lwp::useragent|net::http|open-uri, ftp -s, resolve-dnsname|nslookup|dig ~ txt
    urlopen|urlretrieve|urllib.request|requests.get|httpx.get|http.get(|https.get(|http.request(|https.request(|axios|fetch(
    file_get_contents http|https, require( http|https, urlconnection|openconnection|openstream|java.net.url
  examples: ['$client.DownloadString($address)']
- id: concept.send
  means: names a way to send data away
  phrases: |
    uploadfile|uploadstring|uploaddata|uploadvalues|-infile|--upload-file|--post-file|--post-data|--data-binary|sendbeacon|ftpputfile|storbinary
    method post|put, requests|httpx|axios|http|session post(|put(, .open post, curl ~ ~ -d|-f|-t|--data|--form ~ file=|data=, curl ~ -xpost|-x.post
    smtplib|smtpclient|send-mailmessage|cdo.message|nodemailer|ftplib|ftpwebrequest|httpsendrequest|senddocument, urlopen|request ~ data=
  examples: ['$client.UploadFile($address, $path)']
- id: concept.socket
  means: names a way to open a raw connection
  phrases: |
    tcpclient|tcplistener|udpclient|socket.socket|create_connection|fsockopen|stream_socket_client|tcpsocket|tcpserver|io::socket|sock_stream
    net.socket|net.connect|net.createconnection|net.createserver|serversocket|wsasocket|mswinsock, require( net|tls, /dev tcp|udp, /inet tcp
    nc|ncat|netcat|socat|telnet|s_client
  examples: ['New-Object Net.Sockets.TcpClient']
- id: concept.shell
  means: names a command shell for another program to start
  phrases: |
    "/bin sh"|bash"|zsh", '/bin sh'|bash'|zsh', bash|sh -i, "cmd"|'cmd'|cmd.exe|%comspec%, shell true, pty.spawn|shell_exec|subprocess.getoutput|os.popen
    dup2|mkfifo
  examples: ['spawn("/bin/sh")']
- id: concept.run
  means: names a way to start a program
  phrases: |
    start-process|saps|invoke-item|process]::start|process.start|processstartinfo|win32_process|shellexecute|winexec|createprocess, cmd|cmd.exe /c|/k
    wscript.shell|shell.application|shell(, start /b|/min|/wait, start ~ .exe|.scr|.bat|.vbs, rundll32|regsvr32|mshta|msiexec|wscript.exe|cscript
    subprocess|os.system|os.popen|os.startfile|os.execv|os.execl|child_process|execsync|spawn(|popen(|system("|system('|system($|passthru|shell_exec|proc_open
    processbuilder|runtime.getruntime|java.lang.runtime|xp_cmdshell|os.execute|runwait, do shell script, chmod +x|777|755|700|u+x|a+x, nohup|setsid, bash|sh -c
  examples: ['Start-Process $path']
- id: concept.evaluate
  means: names a way to run text or bytes as code
  phrases: |
    iex|invoke-expression|invokescript|newscriptblock|addscript(, scriptblock create, assembly|currentdomain load(, entrypoint.invoke
    eval(|executeglobal|new.function(|runinthiscontext|runinnewcontext|create_function('|create_function("|create_function($|instance_eval|defineclass|urlclassloader
    exec(|execute ~ b64decode|decompress|marshal|responsetext|strreverse|chr(|payload
  examples: ['Invoke-Expression $text']
- id: concept.decode
  means: names a way to decode or decrypt data
  phrases: |
    frombase64string|b64decode|b85decode|b32decode|base64_decode|decode_base64|decode64|atob(|bin.base64|getdecoder, base64 -d|--decode, buffer.from ~ base64|hex
    gzipstream|deflatestream|gzinflate|gzuncompress|zlib.decompress|lzma.decompress|marshal.loads|createdecryptor|createdecipheriv|.decrypt(
    -bxor|fromcharcode|strreverse|str_rot13|rot13|unhexlify|fromhex|hex2bin|unescape(|[char]|[char[|chrw(, chr( ~ xor|ord(|asc(|clng|cint, array reverse, xxd -r
  examples: ['[Convert]::FromBase64String($text)']
- id: concept.encrypt
  means: names a way to encrypt data
  phrases: |
    createencryptor|cryptencrypt|bcryptencrypt|createcipheriv|openssl_encrypt|encrypt_mode|.encrypt(|fernet|aes.new|aesmanaged|rijndael*|cryptography.aes
    aescryptoserviceprovider|chacha20|salsa20|javax.crypto.cipher, openssl enc|aes, gpg ~ -c|--symmetric|--encrypt, encrypt file|files
  examples: ['cipher = Fernet(key)']
- id: concept.walk
  means: names a way to go through folders or drives
  phrases: |
    os.walk|rglob|glob.glob|-recurse|subfolders|readdirsync|enumeratefiles|alldirectories|findfirstfile|getlogicaldrives|recursivedirectoryiterator
    files.walk|listfiles|filepath.walk|file::find, find ~ -name|-iname|-type, for|dir|del|xcopy|rd|rmdir ~ /r|/s, grep -r|-ri|-rl
  examples: ['for folder in os.walk(top):']
- id: concept.gather
  means: names a way to copy or pack files
  phrases: compress-archive|zipfile|make_archive|tarfile|copy-item|copyfile|shutil.copy|xcopy|robocopy|makecab, tar czf|cf|czvf|cvf|zcf|cz, zip -r, rar|7z a, ditto
  examples: ['Compress-Archive $folder out.zip']
- id: concept.repeat
  means: names an endless loop
  phrases: while true|1, setinterval, do ~ ~ ~ wscript.sleep, goto loop
  examples: ['while True:']
- id: concept.web_input
  means: names the parameters of a web request
  phrases: |
    $_get|$_post|$_request|$_cookie|request.getparameter|request.form|request.querystring|request.item|request.params[|php://input
  examples: ['$name = $_GET["name"];']
- id: concept.program_file
  means: names a Windows program or script on a server
  rare: true
  phrases: http|https ~ ~ .exe|.scr|.dll|.hta|.vbs|.ps1|.bat|.pif|.cpl
  examples: ['https://a.test/files/setup.exe']

- id: concept.launcher_file
  means: holds a setting or a formula that makes a data file start a program or reach a server
  phrases: |
    =cmd|+cmd|-cmd|@cmd|=msexcel ~ /c|/k|powershell, =dde(|;eexec(, deeplink ~ ~ cmd.exe|powershell|mshta, web 1 http|https, registerocxs|unregisterocxs ~ ~ ~ scrobj
    iconfile=\\|iconresource=\\, simplelocation url ~ davwwwroot|@ssl|@80, ms-msdt:, codetaskfactory ~ ~ ~ ~ ~ ~ virtualalloc|frombase64string
  examples: ['=cmd|'' /c echo''!A1']

# What speaks for an ordinary purpose.

- id: concept.verifies
  means: names a check of a download's digest or signature
  phrases: sha256sum|sha512sum|shasum|get-filehash|get-authenticodesignature|hashlib.sha256|gpgv|cosign, gpg ~ --verify, createhash sha256
  examples: ['sha256sum -c sums.txt']
- id: concept.web_page
  means: names the objects of a web page
  phrases: window.xmlhttprequest|window.location|window.onload|document.getelementbyid|document.createelement|document.queryselector|onreadystatechange|jquery
  examples: ['document.getElementById("menu")']

# Command and control

- id: concept.drop_site
  means: names a paste site, tunnel, webhook or other address that anyone can take anonymously
  rare: true
  phrases: |
    pastebin.com/raw|paste.ee|hastebin|rentry.co|transfer.sh|anonfiles|gofile.io|catbox.moe|termbin.com|0x0.st|cdn.discordapp.com/attachments
    ngrok.io|ngrok-free|trycloudflare|serveo.net|portmap.io|duckdns.org|ddns.net|hopto.org|webhook.site|requestbin|pipedream.net|burpcollaborator|oastify
    api/webhooks|api.telegram.org, bot ~ ~ /sendmessage|/senddocument|/sendphoto
  examples: ['$base + "/api/webhooks/1/x"']
- id: concept.tunnel
  means: names a way to let others in from outside, or to move data to a store of its own
  rare: true
  phrases: |
    portproxy add, ssh|plink ~ -r|-nr|-fnr ~ localhost|127.0.0.1, chisel client, ngrok tcp, frpc|dnscat*, anydesk* ~ --set-password|--silent, rclone ~ ~ mega, new-inboxrule ~ ~ forwardto|redirectto
  examples: ['netsh interface portproxy add v4tov4']
- id: concept.name_lookup
  means: names a way to look up a host name
  phrases: nslookup|resolve-dnsname|gethostbyname|gethostaddresses|gethostentry|dns.resolve*|dns.lookup|dig
  examples: ['nslookup a.test']
- id: concept.encode
  means: names a way to encode data as text
  phrases: tobase64string|b64encode|b32encode|hexlify|base32|.hex(|btoa(, xxd -p, base64 -w|-w0, tostring hex|base64
  examples: ['base64.b64encode(data)']
- id: concept.intruder_port
  means: names a port that intruders' tools use by default
  phrases: 4444|1337|31337|6667
  examples: ['port = 4444']
- id: concept.intruder_words
  means: uses the words of those who write malware
  rare: true
  phrases: |
    shellcode|keylogger|stealer|backdoor|botnet|rootkit|ransomware|exfil|exfiltrat*|webshell|reverse.shell|revshell|bind.shell|dropper|stager|crypter
    victim id|ip|name|info|pc|host, steal|grab|harvest password*|token*|cookie*|credential*|wallet*, c2|cnc server|url|host|domain|addr*, bot_id|/gate.php|/loot
  examples: ['def start_stager():']
- id: concept.attack_tool
  means: names a tool for intrusion
  rare: true
  phrases: |
    mimikatz|sekurlsa|meterpreter|msfvenom|cobalt.strike|sharphound|invoke-bloodhound|rubeus.exe|lazagne|powersploit|powerview.ps1|kerberoast|secretsdump
    crackmapexec|linpeas|winpeas|nishang|powercat|invoke-shellcode|dcsync|juicypotato|printspoofer
  examples: ['tools\mimikatz.exe']

# Persistence and privilege escalation

- id: concept.autostart
  means: names a place from which programs start by themselves
  rare: true
  phrases: &autostart |
    currentversion run|runonce, programs|specialfolders|getfolderpath startup, schtasks ~ /create, register-scheduledtask|schedule.service|registertaskdefinition
    crontab|ld.so.preload|/etc/cron|/var/spool/cron|@reboot|/etc/rc.local|.config/autostart|.config/systemd/user|launchagents|launchdaemons|logontrigger, make login item
    add-content ~ $profile, echo ~ ~ ~ .bashrc|.zshrc|.bash_profile|/etc/profile, sc|sc.exe create, runatload|/etc/systemd/system|xlstart|normal.dotm, startup folder|path|dir
  examples: ['Software\Microsoft\Windows\CurrentVersion\Run']
- id: concept.autostart_often
  means: names several places from which programs start by themselves
  least: 5
  phrases: *autostart
  examples: ['schtasks /create & crontab & @reboot & LaunchAgents & XLSTART']
- id: concept.covert_autostart
  means: names a way to start by itself that ordinary software leaves alone
  rare: true
  phrases: |
    commandlineeventconsumer|activescripteventconsumer|filtertoconsumerbinding|userinitmprlogonscript|silentprocessexit, echo|printf|tee|cp|mv|open(|fopen(|writefile*|chattr ~ ~ ~ ld.so.preload
    winlogon ~ userinit|shell=|/v.shell|name.shell, image.file.execution.options ~ ~ debugger, sethc.exe|utilman.exe, appinit_dlls|appcertdlls, specialaccounts userlist
    hkcu|hkey_current_user ~ clsid ~ inprocserver32, pam_exec.so ~ expose_authtok, sufficient pam_permit.so, ld_preload /tmp|/dev/shm|/var/tmp, insmod /tmp|/dev/shm
  examples: ['$class = "CommandLineEventConsumer"']
- id: concept.escalate
  means: names a way to gain or keep an administrator's rights
  rare: true
  phrases: &escalate |
    fodhelper|computerdefaults|sdclt|delegateexecute|alwaysinstallelevated|consentpromptbehavioradmin|enablelua|localaccounttokenfilterpolicy|sedebugprivilege
    chmod u+s|+s|4755|4777|6755, nopasswd all, -perm 4000|u=s, setuid( 0, cap_setuid|release_agent, nsenter ~ 1, chroot /host|/mnt, hostpid|privileged true, docker ~ --privileged|docker.sock
    localgroup|localgroupmember ~ administrators, echo ~ ~ /etc/passwd|/etc/sudoers, usermod ~ sudo|wheel|root, ms-settings shell open
  examples: ['chmod u+s helper']
- id: concept.escalate_often
  means: names several ways to gain or keep an administrator's rights
  least: 3
  phrases: *escalate
  examples: ['fodhelper, sdclt, EnableLUA, SeDebugPrivilege']
- id: concept.new_account
  means: names a way to add an account or to set its password
  phrases: net user ~ ~ /add|/active, new-localuser|chpasswd, useradd|adduser ~ ~ -o|-p|/bin/bash, dscl ~ create users, echo|append|write ~ ~ ~ authorized_keys
  examples: ['net user guest2 x /add']

# Defence evasion

- id: concept.hide
  means: names a way to run or store something out of sight
  rare: true
  phrases: |
    -w|-wi|-win|-wind|-window|windowstyle hidden|hid|h, createnowindow|create_no_window|sw_hide|vbhide|0x08000000|conhost.exe.headless, showwindow 0
    .run ~ ~ ~ 0.false|0.true, start /min, attrib ~ +h, chflags hidden, set-content ~ -stream, chattr +i|+ia, file_attribute_hidden, attributes ~ hidden, windowstate minimize, showintaskbar no
  examples: ['powershell -WindowStyle Hidden']
- id: concept.staging
  means: names a shared or hidden folder in which to leave a file
  phrases: |
    users\public|%public%|env:public|%appdata%|env:appdata|%programdata%|env:programdata|windows\temp|windows\tasks|$recycle.bin|/dev/shm|/users/shared
    /tmp/.|/var/tmp/., getenv|environ|process.env appdata
  examples: ['C:\Users\Public\notes']
- id: concept.masquerade
  means: names a file or process after a part of the system
  rare: true
  phrases: |
    temp|tmp|appdata|roaming|public|programdata|startup ~ svchost*|csrss|lsass.exe|winlogon.exe|explorer.exe|dllhost|runtimebroker, svch0st|scvhost|svhost
    kworker*|kthreadd|kswapd0, exec -a, .pdf|.doc|.docx|.jpg|.txt|.xlsx .exe|.scr|.vbs|.lnk|.bat|.hta
  examples: ['invoice.pdf.exe']
- id: concept.blinding
  means: names a way to stop or blind security software
  rare: true
  phrases: |
    amsiutils|amsiinitfailed|amsicontext|amsienable|disablerealtimemonitoring|disablebehaviormonitoring|disableioavprotection|disableantispyware|tamperprotection
    mppreference ~ exclusion*|disable*, defender exclusions, enablescriptblocklogging ~ 0, vbawarnings|accessvbom|disabletaskmgr|disableregistrytools, auditpol ~ /clear|disable
    taskkill|stop-process|stop-service|pkill|killall|stop|disable ~ msmpeng|windefend|avp.exe|ekrn|mbam*|sophos*|csfalcon*|sentinelagent|falcon-sensor|sysmon|little.snitch|wazuh*
  examples: ['Add-MpPreference -ExclusionPath $folder']
- id: concept.weaken
  means: names a way to turn off a protection or a log
  rare: true
  phrases: &weaken |
    iptables -f|--flush, ufw disable, setenforce 0, selinux disabled, auditctl -d|-e, stop|disable auditd|rsyslog|apparmor|firewalld|eventlog, firewall|advfirewall ~ off|disable
    zone.identifier|com.apple.quarantine, fdenytsconnections ~ 0, echo|sed|append|write|replace ~ ~ permitrootlogin yes, uselogoncredential, drivers\etc\hosts
    netfirewallprofile ~ false, spctl|csrutil ~ disable, enablesmartscreen|smartscreenenabled|nmi_watchdog|tcc.db, proxyenable|autoconfigurl, addstore ~ root, bcdedit ~ safeboot|testsigning
  examples: ['ufw disable']
- id: concept.weaken_often
  means: names several ways to turn off a protection or a log
  least: 3
  phrases: *weaken
  examples: ['ufw disable; setenforce 0; iptables -F; auditctl -D']
- id: concept.cover
  means: names a way to remove its own traces
  rare: true
  phrases: &cover |
    wevtutil ~ cl|clear-log, clear-eventlog|clearlog(|cleareventlog|clear-history|consolehost_history|deletejournal, history -c, histfile|histsize dev|0, unset histfile
    rm|shred|truncate|echo ~ wtmp|btmp|lastlog|auth.log|bash_history|zsh_history, touch -r|-acmr, del|erase ~ ~f0, shred|rm ~ $0
    remove-item|deletefile|os.remove|unlink|unlinksync ~ myinvocation|pscommandpath|scriptfullname|__file__|__filename|argv[0]
    .lastwritetime=|.creationtime=|timestomp, journalctl ~ --vacuum*, del|remove-item ~ prefetch, set +o history, historysavestyle savenothing, sed -i ~ ~ /var/log
  examples: ['history -c']
- id: concept.cover_often
  means: names several ways to remove its own traces
  least: 3
  phrases: *cover
  examples: ['history -c; unset HISTFILE; Clear-EventLog; timestomp']
- id: concept.analysis_names
  means: names several virtual machines, sandboxes or analysts' tools
  rare: true
  least: 2
  phrases: vmware|virtualbox|vboxservice|vboxtray|vmtoolsd|sandboxie|sbiedll|cuckoo|wireshark|procmon|x64dbg|ollydbg|processhacker|fiddler|ida64|isdebuggerpresent
  examples: ['names = ["wireshark", "procmon"]']
- id: concept.security_products
  means: names several security products' processes
  rare: true
  least: 3
  phrases: msmpeng|windefend|avp.exe|ekrn|egui.exe|avastsvc|avastui|avgui|mbamservice|mcshield|bdagent|savservice|csfalconservice|sentinelagent|ccsvchst|cylancesvc
  examples: ['names = ["MsMpEng", "ekrn", "mcshield"]']
- id: concept.executable_memory
  means: names a way to make memory executable
  phrases: virtualalloc|virtualprotect|ntallocatevirtualmemory|page_execute_readwrite|prot_exec|memfd_create
  examples: ['kernel32.VirtualAlloc']
- id: concept.call_memory
  means: names a way to run what is in memory
  phrases: createremotethread|getdelegateforfunctionpointer|cfunctype|rtlmovememory|queueuserapc|ntcreatethreadex|writeprocessmemory|fexecve|/proc/self/fd
  examples: ['kernel32.RtlMoveMemory']

# Credential access and collection

- id: concept.browser_secrets
  means: names a browser's or a mail program's store of passwords or cookies
  rare: true
  phrases: |
    default|chrome|edge|user.data|profile ~ login.data|web.data|network/cookies, logins.json|key4.db|key3.db|cookies.sqlite|signons.sqlite|cookies.binarycookies
    username_value|origin_url|action_url|select|login.data ~ password_value, password_value ~ logins, moz_logins|moz_cookies|browser_cookie3|chrome.safe.storage, os_crypt ~ encrypted_key, encrypted_value ~ cookies
  examples: ['User Data\Default\Login Data']
- id: concept.app_secrets
  means: names where a chat, game or file transfer program keeps its sessions
  rare: true
  phrases: |
    discord* ~ ~ leveldb, local.storage leveldb, telegram ~ tdata, dqw4w9wgxcq:|loginusers.vdf|.roblosecurity|recentservers.xml|sitemanager.xml|winscp.2/sessions
  examples: ['Telegram Desktop\tdata']
- id: concept.wallet
  means: names a cryptocurrency wallet's files
  rare: true
  phrases: wallet.dat|exodus.wallet|electrum/wallets|ethereum/keystore|nkbihfbeogaeaoehlefnkodbefgpgknn|solana/id.json, atomic local.storage, metamask ~ vault|extension.settings
  examples: ['Bitcoin\wallet.dat']
- id: concept.system_secrets
  means: names a way to read the system's passwords or their hashes
  rare: true
  phrases: |
    minidump*|procdump*|dump ~ lsass, lsass ~ ~ minidump*|.dmp, ntds.dit|system32/config/sam|dump-keychain, sysvol|groups.xml|findstr ~ cpassword, save|export hklm sam|security
    wlan ~ ~ key=clear, passwordvault ~ ~ retrieveall, cat|cp|tar|open(|unshadow ~ /etc/shadow, dscl ~ authonly
    kerberosrequestorsecuritytoken, find-generic-password ~ chrome|safe.storage, mimipenguin
  examples: ['C:\Windows\NTDS\ntds.dit']
- id: concept.secret_files
  means: names several kinds of file that hold keys or tokens
  rare: true
  least: 3
  phrases: |
    .ssh|.aws|.azure|.gnupg|.kube|.npmrc|.pypirc|.netrc|.pgpass|.git-credentials|.docker/config|.config/gcloud|.bash_history|.kdbx|login.keychain|id_rsa
  examples: ['folders = [".ssh", ".aws", ".gnupg"]']
- id: concept.environment
  means: names all the environment's variables at once, or a cloud's credentials
  phrases: |
    stringify|dumps|str(|dict(|urlencode process.env)|os.environ), data|json os.environ), printenv ~ curl|base64, env curl|base64|nc
    iam/security-credentials|service-accounts/default/token
  examples: ['JSON.stringify(process.env)']
- id: concept.password_prompt
  means: names a way to ask the user for the system's password
  rare: true
  phrases: promptforcredential|creduipromptfor*, with hidden answer, alias sudo, password for $user
  examples: ['$host.UI.PromptForCredential($title)']
- id: concept.key_capture
  means: names a way to read keys pressed in any window
  rare: true
  phrases: |
    getasynckeystate|wh_keyboard_ll|lowlevelkeyboardproc|kbdllhookstruct|pynput|pyhook|pyxhook|iohook|jnativehook|nativekeylistener|cgeventtapcreate|xquerykeymap
    keyboard on_press|on_release|hook(|record(, /dev/input/event, xinput test
  examples: ['user32.GetAsyncKeyState(code)']
- id: concept.key_record
  means: names a record of keys or of the active window
  rare: true
  phrases: keylogger|keylogging|keystrokes|[enter]|[backspace]|[bksp]|[capslock]|[tab], keys|keylog|typed|keypress* .log|.txt|.dat
  examples: ['names[13] = "[Enter]"']
- id: concept.active_window
  means: names a way to learn which window has the keyboard
  rare: true
  phrases: getforegroundwindow|getactivewindow
  examples: ['user32.GetForegroundWindow()']
- id: concept.screen_capture
  means: names a way to record the screen, the camera or the microphone
  rare: true
  phrases: |
    copyfromscreen|imagegrab|pyautogui.screenshot|mss.mss(|createscreencapture|screencapture|scrot|x11grab|gdigrab|videocapture(|capcreatecapturewindow|imagesnap
    waveinopen|pyaudio|sounddevice, arecord -d|-f
  examples: ['$graphics.CopyFromScreen($corner)']
- id: concept.clipboard
  means: names a way to read the clipboard
  rare: true
  phrases: get-clipboard|getclipboarddata|pyperclip.paste|pbpaste|clipboard.gettext|clipboard.readtext|clipboard.readall|clipboarddata.getdata|getsystemclipboard
  examples: ['$text = Get-Clipboard']
- id: concept.coin_address
  means: names or holds the address of a cryptocurrency wallet
  rare: true
  phrases: bc1q*|[bc1|(bc1|^bc1|a-km-za-hj-np-z|a-hj-np-z, btc|eth|xmr|bitcoin|monero|wallet address|addr
  examples: ['btc_address = ""']
- id: concept.user_files
  means: names several kinds of personal file or folder
  least: 2
  phrases: .doc|.docx|.xls|.xlsx|.pdf|.pptx|.jpg|.pst|.kdbx|\documents|/documents|\desktop|/desktop|\pictures|/pictures|mydocuments
  examples: ['kinds = [".docx", ".xlsx"]']
- id: concept.page_input
  means: names what a visitor types into a page, or its cookies
  phrases: |
    document.cookie|cookies.getall, onkeypress|onkeydown|onkeyup|keypress|keydown|keyup ~ ~ .key|keycode|.which, stringify localstorage|sessionstorage
    type|getelementbyid|queryselector password, queryselectorall|getelementsbytagname input|form, document.forms
  examples: ['var all = document.cookie;']
- id: concept.page_beacon
  means: names a way to send data from a page to a fixed address
  phrases: |
    fetch(|sendbeacon(|.src|websocket(|.post(|url: http|https|wss|ws, .open post|get http|https, new image ~ .src
  examples: ['fetch("https://a.test/")']

# Discovery and lateral movement

- id: concept.survey
  means: names several ways to learn about the host, its users or its network
  least: 3
  phrases: &survey |
    whoami|systeminfo|ipconfig|ifconfig|tasklist|netstat|nltest|quser|qwinsta|dsquery|adsisearcher|get-aduser|get-adcomputer|get-adgroupmember|get-localuser
    net user|group|localgroup|view|share|accounts, arp|uname -a, sudo -l, cat /etc/passwd, ps aux|-ef, route print, antivirusproduct|get-computerinfo|get-process
    computername|userdomain|gethostname|os.hostname|os.userinfo|getpass.getuser|getlogin|platform.platform|platform.node|uuid.getnode|ipify|ifconfig.me|ip-api.com
  examples: ['whoami & systeminfo & tasklist']
- id: concept.survey_often
  means: names many ways to learn about the host, its users or its network
  least: 7
  phrases: *survey
  examples: ['whoami; systeminfo; ipconfig; tasklist; netstat; nltest; quser; dsquery']
- id: concept.domain_survey
  means: names a domain's privileged accounts or its trusts
  rare: true
  phrases: domain|enterprise admins, domain_trusts|dclist|get-adtrust|admincount|get-domainuser|get-netuser|doesnotrequirepreauth, serviceprincipalname=|setspn
  examples: ['net group "Domain Admins" /domain']
- id: concept.remote_run
  means: names a way to run commands on other hosts
  phrases: psexec|paexec|wmiexec|smbexec|winrs|\admin$|\c$|/node:|sshpass|paramiko|mmc20.application, invoke-command ~ -computername, stricthostkeychecking no
  examples: ['Invoke-Command -ComputerName $name']
- id: concept.many_targets
  means: names a way to find hosts or to try passwords
  phrases: masscan|zmap|pnscan|bruteforce|rockyou|passwords.txt|wordlist, cat|awk|cut|grep ~ known_hosts, net view, 1..254|1.1.254|seq.1.254|range(1.255, admin|root 123456|toor|12345
  examples: ['for last in range(1, 255):']
- id: concept.removable
  means: names removable drives or their autorun file
  rare: true
  phrases: autorun.inf|drive_removable, drivetype 1|2|removable, drivetype -eq 2
  examples: ['E:\autorun.inf']
- id: concept.self_copy
  means: names a way to copy itself
  phrases: copy|copyfile|copy2|copy-item|cp|copyfilesync ~ ~f0|%0|$0|scriptfullname|myinvocation|pscommandpath|__file__|__filename|argv[0]|sys.executable
  examples: ['copy %~f0 backup.bat']

# Impact

- id: concept.no_recovery
  means: names a way to destroy backups or shadow copies
  rare: true
  phrases: |
    delete shadows|systemstatebackup, wbadmin delete, shadowcopy ~ ~ delete|remove-wmiobject|remove-ciminstance, recoveryenabled no, ignoreallfailures
    disable-computerrestore, reagentc /disable, tmutil delete|disable, vim-cmd ~ snapshot.removeall, esxcli vm process kill
  examples: ['vssadmin delete shadows']
- id: concept.wipe
  means: names a way to overwrite a disk, or to delete the system or all of a user's files
  rare: true
  phrases: |
    format c:|d:, cipher /w, clear-disk, format-volume -driveletter, rm -rf --no-preserve-root, physicaldrive0 ~ ~ write*|wb, dev/zero|dev/urandom|dev/random ~ dev/sda|dev/nvme0|dev/vda, shred|wipefs ~ /dev/sd*|/home
    del|rd|rmdir /s|/q|/f ~ c:\windows\system32|c:\users\|%userprofile%\documents|%systemdrive%
  examples: ['Clear-Disk -Number 99']
- id: concept.destroy
  means: names a way to delete or overwrite files
  phrases: os.remove|os.unlink|rmtree|remove-item|deletefile|unlinksync|shred|os.urandom|writeallbytes|/dev/urandom, del /f|/s|/q
  examples: ['shutil.rmtree(folder)']
- id: concept.stops_services
  means: stops several backup or database services
  rare: true
  least: 2
  phrases: net.stop|sc.stop|stop-service|taskkill ~ veeam*|vss|mssql*|sqlservr|sqlwriter|backupexec*|acronis*|msexchange*
  examples: ['net stop vss & net stop sqlwriter']
- id: concept.locked_suffix
  means: names an ending or a note that ransomware leaves
  rare: true
  phrases: |
    ".locked|'.locked|".encrypted|'.encrypted|.crypted|.locky, ransom note|txt, how.to decrypt|recover|restore ~ .txt|.html|.hta, readme|read.me ~ decrypt|restore.files|recover.files
  examples: ['name + ".locked"']
- id: concept.mining
  means: names a cryptocurrency miner or its settings
  rare: true
  phrases: xmrig|xmr-stak|minerd|cpuminer|cryptonight|coinhive|cryptoloot|donate-level|supportxmr|moneroocean|nanopool|minexmr|kdevtmpfsi|kinsing, stratum tcp|ssl, miner.start(
  examples: ['./xmrig --help']
- id: concept.flood
  means: names a flood of traffic
  rare: true
  phrases: udp|syn|tcp|http|ack|icmp flood, slowloris, ddos attack|start|target, hping3 ~ --flood
  examples: ['def udp_flood():']

# What is no code.

- id: concept.manual
  means: explains things to a reader, as a manual does
  least: 5
  phrases: |
    you can|may|should|will|need|must|want, if you, for example|instance|details, note that, such as, see also, by default, can|may|should|must be
  examples: ['If you like, you can move it, for example here. Note that it is off by default.']
