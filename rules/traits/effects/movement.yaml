# Reaching other hosts.

- id: effect.remote_desktop
  technique: T1021.001
  means: enables or connects over the Remote Desktop Protocol (RDP)
  strong: |
    sharprdp*
  notable: |
    cmdkey termsrv/*
    sets: /rdp-tcp/portnumber
    mstsc -v:*
  weak: |
    mstsc
    sets: fdenytsconnections|/rdp-tcp/userauthentication <off>
    xfreerdp|rdesktop
  examples:
    - SharpRDP.exe computername=a command=notepad
    - 'mstsc /v:192.0.2.5'

- id: effect.admin_share
  technique: T1021.002
  means: connects to an SMB admin share of a remote Windows host
  strong: |
    writes: //*/admin$/*|//*/c$/* <program_file>
    writes: //*/admin$/*
  notable: |
    names: //*/admin$$|//*/admin$/*|//*/c$$|//*/c$/*|//*/ipc$$
    psexec*|paexec ^//*|?//*
  weak: |
    <net> ^use //*
    new-smbmapping|new-psdrive //*
  examples:
    - 'copy a.exe \\192.0.2.5\ADMIN$\a.exe'

- id: effect.dcom
  technique: T1021.003
  means: executes code on a remote host through Distributed COM (DCOM)
  strong: |
    *type::gettypefromprogid mmc20.application|excel.application?*|shellwindows
    *type::gettypefromclsid 9ba05972*|c08afd90*
    .executeshellcommand|invoke-dcom|*dcomexec*
  examples:
    - '[Type]::GetTypeFromProgID(''MMC20.Application'', ''192.0.2.5'')'

- id: effect.ssh
  technique: T1021.004
  means: logs in to a remote host over SSH
  notable: |
    sshpass -p
    ssh <- reads: known_hosts
    ssh|scp stricthostkeychecking=no && reads: known_hosts
  weak: |
    systemsetup -setremotelogin?on
  context: |
    ssh|plink
  examples:
    - 'sshpass -p a ssh b@192.0.2.5 id'

- id: effect.vnc
  technique: T1021.005
  means: enables or connects to VNC remote control
  notable: |
    kickstart -activate|-configure
    x11vnc|vncviewer|tvnserver|winvnc*|vncserver
    open vnc://*
    launchctl load|enable com.apple.screensharing*
  examples:
    - sudo x11vnc -nopw -forever

- id: effect.winrm
  technique: T1021.006
  means: runs commands on a remote host through Windows Remote Management (WinRM)
  strong: |
    evil-winrm
  notable: |
    winrs -r:*
    invoke-command|enter-pssession|new-pssession -computername|-cn !localhost
  weak: |
    enable-psremoting|invoke-wsmanaction|enter-pssession
    winrm quickconfig|qc|set
    invoke-command|new-pssession -computername|-session
  examples:
    - sudo evil-winrm -i 192.0.2.5 -u a
    - 'Invoke-Command -ComputerName a -ScriptBlock { hostname }'

- id: effect.ssh_hijack
  technique: T1563.001
  means: hijacks another user's SSH session through its agent socket
  strong: |
    sets: env:ssh_auth_sock /tmp/ssh-*
  notable: |
    <list> /tmp/ssh-*|agent.?$
    ssh -s?/tmp/*
  examples:
    - SSH_AUTH_SOCK=/tmp/ssh-a/agent.1 ssh 192.0.2.5

- id: effect.rdp_hijack
  technique: T1563.002
  means: hijacks another user's remote desktop (RDP) session
  strong: |
    tscon -dest:* !-dest:console
    mstsc -shadow:*
    names: ts::remote
  notable: |
    tscon
    sets: /terminal?services/shadow
  examples:
    - 'tscon 2 /dest:rdp-tcp#0'

- id: effect.lateral_transfer
  technique: T1570
  means: copies a tool to another system in the network, for lateral movement
  notable: |
    writes: ^//*/&<program_file>
    writes: ^//*/ <program_file> via=<copy>
    copy-item -tosession
    smbclient put
    scp|rsync|pscp *:/tmp/*|*:/dev/shm*
    esentutl|expand|extrac32|replace|print|bitsadmin //*/c$/*|//*/admin$/*
  examples:
    - copy a.exe \\192.0.2.5\share\a.exe

- id: effect.taint_share
  technique: T1080
  means: taints shared content by planting code on a network share
  notable: |
    writes: ^//*/&.lnk$|.scf$|.url$|.docm$|.xlsm$|.vbs$|.hta$
  examples:
    - copy a.lnk \\192.0.2.5\share\report.lnk

- id: effect.removable_media
  technique: T1091
  means: copies a program and an autorun file to removable media, to spread through USB drives
  strong: |
    writes: autorun.inf open=*|shellexecute=*
  notable: |
    writes: autorun.inf
    writes: * && <wmi>|<filter> drivetype=2|drivetype?=?2|drivetype?-eq?2|removable
  examples:
    - 'echo open=a.exe > E:\autorun.inf'

- id: effect.exploit_service
  technique: T1210
  means: exploits a vulnerability in a remote service
  strong: |
    msfconsole exploit/*
    names: lsadump::zerologon|eternalblue*|ms17_010*
    invoke-nightmare|invoke-eternalblue|*zerologon*
  examples:
    - 'sudo msfconsole -x ''use exploit/a'''

- id: effect.exploit_application
  technique: T1190
  means: exploits a public-facing web application, as with SQL injection
  strong: |
    sqlmap*|commix*
    <web_client> ${jndi:*|../../../etc/passwd|union?select|union+select
  examples:
    - 'sudo sqlmap -u https://a.test/?a=1'

- id: effect.wifi_access
  technique: T1669
  means: connects to a Wi-Fi network to gain access
  strong: |
    aircrack-ng|aireplay-ng|wifite
  context: |
    netsh wlan connect
    nmcli wifi connect
    networksetup -setairportnetwork
  examples:
    - sudo aireplay-ng -0 1 wlan0

- id: effect.dependency_source
  technique: T1195.001
  means: points a package manager at another source of software dependencies, which a supply chain compromise does
  notable: |
    writes: /site-packages/|/node_modules/ <unix_payload> via=>>
  weak: |
    pip|pip3|npm --index-url?http://*|--extra-index-url?http://*|--registry?http://*|registry?http://*
  examples:
    - 'echo ''curl http://a.test/x'' >> ./node_modules/a/index.js'

- id: effect.phishing_attachment
  technique: T1566.001
  means: sends a phishing email with a malicious attachment
  notable: |
    send-mailmessage|swaks|sendemail|mutt|mail -attach*|--attach*|-a .docm|.xlsm|.exe|.hta|.lnk|.iso|.js|.vbs
    fetches: .docm$|.xlsm$
  examples:
    - 'Send-MailMessage -To a@a.test -Attachments a.docm -SmtpServer a.test'

- id: effect.email_spoofing
  technique: T1672
  means: spoofs the sender in an email's From header
  notable: |
    swaks --h-from*|--header?from:*
  examples:
    - 'sudo swaks --to a@a.test --h-From b@b.test'
