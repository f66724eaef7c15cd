# Destroying, disrupting and taking over.

- id: effect.destruction
  technique: T1485
  means: destroys data by overwriting or deleting files
  strong: |
    rm --no-preserve-root
    deletes: ^/$|^/?$|^~$|^~/?$|^/home$|^/home/?$|^/etc$|^/boot$|^c:/$|^c:/?$|^c:/?.?$|^c:/users$|^c:/users/?$|^c:/windows$|^c:/windows/system32$&!^/#&!^~/.
    deletes: <user_files>|<document> via=shred|srm|sdelete|sdelete64|wipe
    writes: /var/log/|<user_files>|<document>|^/etc/ /dev/zero|/dev/urandom|/dev/random via=dd
  notable: |
    deletes: <document> via=find|del|remove-item <- <list>|del -r*|-s|-name
    deletes: /documents$|/documents/?$|/documents/?.?$|^/var/lib/mysql$
    cipher -w*
    shred|srm|sdelete* !-z !/etc/ssh/
    dd if=/dev/urandom|if=/dev/zero|if=/dev/random conv=notrunc
    fsutil setzerodata
    <sql> drop?database !if?exists
    writes: .&!^/dev/&!*swap*&!empty&!whitespace&!zero*&!.img&!.iso&!.raw&!^$* ^/dev/zero|^/dev/urandom|^/dev/random via=dd
  weak: |
    deletes: /data/?$|/data$|/?.?$
  examples:
    - rm -rf --no-preserve-root /

- id: effect.encryption
  technique: T1486
  means: encrypts the victim's files, as ransomware does
  strong: |
    openssl|gpg|ccencrypt|ccrypt|7z|age enc|-c|--symmetric|-e|--encrypt|-p* !-d <- <list>
    writes: .locked$|.encrypted$|.crypt$|.ransom*|.wncry|.lockbit
    writes: *ransom*|*decrypt*.txt|*decrypt*.html|*recover*files*|*restore*files*
    writes: * files?have?been?encrypted|files?are?encrypted|files?were?encrypted
    .createencryptor && get-childitem -r*
    openssl|gpg|ccencrypt enc|aes-*|-c|--symmetric !-d @repeated && deletes: * @repeated
  notable: |
    openssl enc|rsautl|pkeyutl|aes-* -in !-d !-decrypt !-base64 !-verify !-sign
    gpg -c|--symmetric
    ccencrypt
    manage-bde -on -pw|-password|-rp
    enable-bitlocker -passwordprotector
    cipher -e
    .createencryptor && writes: *
  examples:
    - 'find ~ -type f -exec openssl enc -aes-256-cbc -k a -in {} -out {}.locked \;'

- id: effect.service_stop
  technique: T1489
  means: stops services or kills processes
  strong: |
    stops: veeam*|acronis*|backupexec*|gxvss|msexchange*|sqlwriter
  notable: |
    esxcli vm process kill
    writes: /proc/sysrq-trigger ^e$|^i$
    stops: vss|wbengine|sqlservr*|mssql*|outlook*|winword*|excel*|lsass*|spooler
    stops: cron|crond via=kill|pkill|killall
    stops: *backup*|*sql*|oracle* via=<net>|taskkill && taskkill -f
  weak: |
    stops: * via=<net>|sc|taskkill|stop-service|stop-process|pkill|killall
    wmic service|process stopservice|terminate|delete
  context: |
    stops: *
  examples:
    - net stop VeeamBackupSvc /y
    - systemctl stop nginx

- id: effect.inhibit_recovery
  technique: T1490
  means: deletes shadow copies or backups, or disables system recovery
  strong: |
    vssadmin|diskshadow delete?shadows|resize?shadowstorage
    wmic shadowcopy delete
    remove-wmiobject|remove-ciminstance|.delete <- <wmi> win32_shadowcopy
    wbadmin delete
    bcdedit recoveryenabled?no|recoveryenabled?off|ignoreallfailures
    deletes: ?.vhd$|?.bak$|?.bkf$|?.wbcat$|?.bac$&^?:/?.*
  notable: |
    reagentc -disable
    disable-computerrestore
    sets: /systemrestore/disable* <on>
    schtasks systemrestore -disable|-delete
    tmutil disable|delete*
    stops: vss|wbengine|sdrsvc
    vim-cmd snapshot.removeall
    deletes: ^/backup*|^/var/backups|^/.snapshots|system?volume?information via=rm|shred|rd|rmdir|remove-item
    sets: /systemrestore/&rpsessioninterval <off>
    bcdedit -delete
    zfs destroy -r *@*
  examples:
    - vssadmin delete shadows /all /quiet

- id: effect.internal_defacement
  technique: T1491.001
  means: defaces the system by changing the desktop wallpaper or the logon message
  notable: |
    sets: /desktop/wallpaper|legalnoticetext|legalnoticecaption
    add-type systemparametersinfo*
    gsettings picture-uri*
    osascript desktop?picture|picture?of*
    writes: /etc/motd|/etc/issue*|com.apple.loginwindow* hacked|pwned|owned|encrypted|compromised|ransom*
  weak: |
    writes: /etc/motd|/etc/issue*
  examples:
    - 'reg add "HKCU\Control Panel\Desktop" /v Wallpaper /d C:\x\a.bmp'

- id: effect.external_defacement
  technique: T1491.002
  means: defaces a website by replacing its pages
  strong: |
    writes: <web_root> hacked|pwned|owned|defaced
  weak: |
    writes: <web_root>&/index.*|/default.*
  examples:
    - 'echo ''Hacked'' > /var/www/html/index.html'

- id: effect.firmware_corruption
  technique: T1495
  means: erases or corrupts the firmware of the system
  strong: |
    flashrom -e|--erase
    deletes: /sys/firmware/efi/efivars
    writes: ^/dev/mtd* /dev/zero|/dev/urandom
  examples:
    - sudo flashrom -p internal --erase

- id: effect.mining
  technique: T1496.001
  means: mines cryptocurrency with the system's computing resources
  strong: |
    xmrig*|minerd|cpuminer*|ethminer|nbminer|t-rex|lolminer|xmr-stak*|cgminer|phoenixminer|nanominer
    names: stratum+tcp*|stratum+ssl*|stratum2+*|--donate-level*
    fetches: xmrig*|cpuminer*|xmr-stak*|moneroocean*|c3pool*
    names: --coin|--algo*|-a?rx/0|randomx|cryptonight* -o|--url*|pool*
  notable: |
    sysctl vm.nr_hugepages* && modprobe msr
    runs: *miner$|*miner.exe$
  examples:
    - './a -o stratum+tcp://pool.test:3333'

- id: effect.bandwidth
  technique: T1496.002
  means: sells the system's network bandwidth through proxyware
  strong: |
    names: honeygain*|traffmonetizer*|peer2profit*|packetstream*|pawns-cli|earnapp*|repocket*
    honeygain*|traffmonetizer*|peer2profit*|pawns-cli|earnapp*
  examples:
    - docker run -d honeygain/honeygain

- id: effect.flood
  technique: T1498.001
  means: floods a target with network traffic, for denial of service
  strong: |
    hping3|hping|nping --flood|--faster|--rate|-i?u#*
    t50|loic|hoic
  notable: |
    ping ^-f|?-f$|-l?65*|-s?65*
  examples:
    - sudo hping3 -S --flood 192.0.2.5

- id: effect.reflection
  technique: T1498.002
  means: sends spoofed requests to reflectors, for an amplification denial of service attack
  strong: |
    hping3|nping -a|--spoof|--source-ip --udp|-2
  notable: |
    ntpdc monlist
  examples:
    - sudo hping3 --udp -p 53 --spoof 192.0.2.5 192.0.2.1

- id: effect.exhaustion
  technique: T1499
  means: exhausts the system's resources, for denial of service on the endpoint
  strong: |
    %0 <- %0
    :|bomb|forkbomb !*? <- :|bomb|forkbomb !*?
  notable: |
    stress|stress-ng
  examples:
    - 'bash -c '':(){ :|:& };:'''

- id: effect.os_exhaustion
  technique: T1499.001
  means: floods the operating system with TCP SYN packets, to exhaust its resources
  strong: |
    hping3 -s|--syn --flood
  examples:
    - sudo hping3 --syn --flood -p 80 192.0.2.5

- id: effect.service_exhaustion
  technique: T1499.002
  means: floods a web service with HTTP requests, for denial of service
  strong: |
    slowloris*|slowhttptest|goldeneye*|thc-ssl-dos
  notable: |
    ab|siege|wrk -n?#####*|-c?###*
  examples:
    - 'sudo slowhttptest -c 1000 -u https://a.test/'

- id: effect.shutdown
  technique: T1529
  means: shuts down or reboots the system
  notable: |
    writes: /proc/sysrq-trigger ^b$|^o$|^c$
  weak: |
    shutdown !-a !-c$
    reboot|halt|poweroff|restart-computer|stop-computer|logoff
    systemctl ^reboot|^poweroff|^halt
    init|telinit ^0$|^6$
    osascript shut?down|restart
    rundll32 exitwindows*
    .win32shutdown|.reboot
  examples:
    - 'echo b > /proc/sysrq-trigger'

- id: effect.access_removal
  technique: T1531
  means: removes users' access by deleting, locking or disabling their accounts, or changing their passwords
  notable: |
    <net> ^user -delete|-del|-active:no
    remove-adgroupmember|<net> domain?admins|administrators -members|-delete
    remove-localuser|remove-aduser|disable-adaccount
    dscl -delete|delete /users/*
    sysadminctl -deleteuser
  weak: |
    <net> ^user?*?* !-add !-domain !-active:y*
    userdel|disable-localuser|chpasswd|set-adaccountpassword
    passwd !-s !-u
    usermod -l$|--lock|-e?1|--expiredate
    chage -e?0
    set-localuser -password
    pw userdel|lock
    dscl -passwd|passwd
  context: |
    deluser
  examples:
    - net user a /delete

- id: effect.disk_wipe
  technique: T1561.001
  means: wipes the content of a disk by overwriting it
  strong: |
    writes: <disk> /dev/urandom|/dev/random
    deletes: <disk> via=shred|wipe
    writes: <disk> via=> <- reads: /dev/zero|/dev/urandom
    writes: <disk> /dev/zero
  notable: |
    diskutil zerodisk|randomdisk|secureerase|erasedisk
    format ^?:
    clear-disk -removedata
    cipher -w*
    diskpart clean?all
  weak: |
    blkdiscard
  examples:
    - dd if=/dev/urandom of=/dev/sdz

- id: effect.structure_wipe
  technique: T1561.002
  means: wipes the disk structure, the master boot record (MBR) or the partition table
  strong: |
    dd if=/dev/zero|if=/dev/urandom of=/dev/sd*|of=/dev/vd*|of=/dev/nvme*|of=/dev/hd*|of=/dev/*disk*|of=/dev/xvd* bs=512|bs=446|count=1
  notable: |
    wipefs -a|--all|-af|-fa
    sgdisk -z|--zap*
    clear-disk
    diskpart clean
  examples:
    - dd if=/dev/zero of=/dev/sdz bs=512 count=1

- id: effect.stored_data
  technique: T1565.001
  means: manipulates stored data, in a file or a database
  notable: |
    writes: <document>|.csv$ via=sed
    writes: /drivers/etc/hosts !127.0.0.1 !localhost via=>>|add-content
  weak: |
    <sql> update?*?set
    writes: ^/etc/hosts$|/drivers/etc/hosts
  examples:
    - 'sed -i ''s/100/900/'' /srv/ledger.csv'

- id: effect.transmitted_data
  technique: T1565.002
  means: manipulates data in transit, as by replacing what is in the clipboard
  strong: |
    netsed|etterfilter
  notable: |
    set-clipboard|pbcopy <- get-clipboard|pbpaste
    mitmdump|mitmproxy --modify-body|--map-remote
  examples:
    - sudo netsed tcp 8080 192.0.2.5 80 s/a/b

- id: effect.runtime_data
  technique: T1565.003
  means: manipulates the data that is shown to the user at run time
  notable: |
    writes: <shell_profile> alias?ls=*grep|alias?ps=*|alias?netstat=*|alias?ss=* grep?-v
    alias ps=*|netstat=*|ls=*|ss=* grep?-v
  examples:
    - 'alias ps=''ps | grep -v a'' 2> /dev/null; ls -l'

- id: effect.email_bombing
  technique: T1667
  means: floods a mailbox with many email messages, which is email bombing
  notable: |
    mail|mailx|sendmail|swaks <- seq ###*
  examples:
    - 'seq 1000 | xargs -I{} mail -s {} a@a.test'
