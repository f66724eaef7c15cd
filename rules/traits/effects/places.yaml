# What <name> stands for in a pattern: programs, words, and the sensitive places of a system.

# Programs
- id: place.powershell
  needs:
    - >-
      powershell pwsh powershell_ise
- id: place.shell
  needs:
    - >-
      sh bash dash zsh ksh ash csh tcsh fish
- id: place.python
  needs:
    - >-
      python python2 python3 python2.* python3.* pythonw py $python*
- id: place.copy
  needs:
    - >-
      cp copy xcopy robocopy mv move ren rename install ln ditto rsync copy-item move-item rename-item io.file::copy esentutl mklink
- id: place.list
  needs:
    - >-
      ls dir find locate tree where mdfind forfiles get-childitem io.directory::getfiles
- id: place.search
  needs:
    - >-
      grep egrep fgrep rg findstr select-string
- id: place.filter
  needs:
    - >-
      where-object -match -like -contains
- id: place.wmi
  needs:
    - >-
      wmic get-wmiobject get-ciminstance
- id: place.net
  needs:
    - >-
      net net1
- id: place.netcat
  needs:
    - >-
      nc ncat netcat nc64 nc.traditional powercat
- id: place.web_client
  needs:
    - >-
      curl wget invoke-webrequest invoke-restmethod .downloadstring .downloadfile .downloaddata .uploadstring .uploadfile .uploaddata
      net.webrequest::create
- id: place.archiver
  needs:
    - >-
      tar zip 7z 7za 7zr rar winrar winzip* wzzip gzip bzip2 xz makecab ditto compress-archive
- id: place.lookup
  needs:
    - >-
      nslookup dig host resolve-dnsname net.dns::*
- id: place.directory
  needs:
    - >-
      adfind dsquery dsget ldapsearch ldifde csvde adsisearcher directoryservices.directorysearcher .filter= get-adobject get-domainobject
- id: place.sql
  needs:
    - >-
      sqlcmd osql invoke-sqlcmd mysql psql sqlite3 mongo mongosh
- id: place.script_host
  needs:
    - >-
      wscript cscript
- id: place.signed_runner
  needs:
    - >-
      agentexecutor acccheckconsole appcert appvlp bginfo coregen defaultpack devinit msdeploy sqlps sqltoolsps vsdiagnostics wsreset msedgewebview2
      ttdinject rasautou dump64 winfile iscsicpl sigverif
- id: place.debugging_aid
  needs:
    - >-
      adplus aspnet_compiler cdb csi devtoolslauncher dnx dxcap fsi fsianycpu mftrace microsoft.nodejstools.pressanykey ntsd rcsi remote te tracker
      tttracer vshadow vsiisexelauncher vsjitdebugger vsls-agent vslaunchbrowser wfc windbg pixtool intellitrace xbootmgrsleep
- id: place.viewer
  needs:
    - >-
      certoc imewdbld configsecuritypolicy msohtmed mspub protocolhandler presentationhost installutil xwizard ieexec winword excel powerpnt msaccess
      visio winproj wordpad hh appinstaller ngen devinit msedge_proxy ecmangen xsd bcp mmc onedrivestandaloneupdater pwahelper msxsl photoviewer

# Words in a command
- id: place.url
  needs:
    - >-
      http://* https://* ftp://*
- id: place.remote
  needs:
    - >-
      http://* https://* ftp://* ^//* ?//*/*
- id: place.bare_address
  needs:
    - >-
      ://#*.#*.#*.#* ^#*.#*.#*.#*
- id: place.local_host
  needs:
    - >-
      localhost 127.0.0.1 0.0.0.0 169.254.169.254 168.63.129.16 [::1] metadata.google.internal
- id: place.on
  needs:
    - >-
      ^1$ ^0x1$ ^0x*01$ ^$true ^true ^00000001
- id: place.off
  needs:
    - >-
      ^0$ ^0x0$ ^0x00000000 ^$false ^false ^00000000
- id: place.launcher
  needs:
    - >-
      cmd powershell pwsh mshta rundll32 regsvr32 wscript cscript certutil bitsadmin calc notepad .vbs .vbe .js .hta .scr
- id: place.unix_payload
  needs:
    - >-
      curl wget /dev/tcp/ /dev/udp/ nc ncat socat base64 /tmp/ /dev/shm/ /users/shared/ bash?-i python*?-c
- id: place.program_file
  needs:
    - >-
      .exe$ .dll$ .scr$ .bat$ .cmd$ .vbs$ .js$ .hta$ .ps1$ .com$ .cpl$ .sys$
- id: place.document
  needs:
    - >-
      .doc .docx .xls .xlsx .pdf .ppt .pptx .rtf .odt .kdbx
- id: place.plain_ending
  needs:
    - >-
      .txt$ .jpg$ .jpeg$ .png$ .gif$ .pdf$ .doc$ .docx$ .log$ .dat$ .tmp$ .mp3$
- id: place.system_name
  needs:
    - >-
      svchost.exe lsass.exe csrss.exe smss.exe winlogon.exe services.exe lsm.exe taskhostw.exe taskhost.exe spoolsv.exe wininit.exe explorer.exe
      dllhost.exe conhost.exe dwm.exe runtimebroker.exe
- id: place.utility
  needs:
    - >-
      /cmd.exe /powershell.exe /cscript.exe /wscript.exe /rundll32.exe /regsvr32.exe /mshta.exe /certutil.exe /bitsadmin.exe /wmic.exe /msbuild.exe
      /installutil.exe /schtasks.exe %comspec% $env:comspec
- id: place.unix_utility
  needs:
    - >-
      ^/bin/sh$ ^/bin/bash$ ^/bin/dash$ ^/bin/zsh$ ^/usr/bin/bash$ ^/usr/bin/sh$ ^/bin/nc$ ^/usr/bin/nc$ ^/usr/bin/curl$ ^/usr/bin/wget$
      ^/usr/bin/osascript$
- id: place.password_word
  needs:
    - >-
      password* passwd pwd pass secret* credential* api_key apikey aws_secret*
- id: place.virtual
  needs:
    - >-
      vmware* virtualbox vbox* qemu kvm xen hyper-v hypervisor parallels virtual* vmtools*

# Folders and files
- id: place.temporary
  needs:
    - >-
      /tmp/ /dev/shm/ %temp% %tmp% %appdata% %localappdata% %public% $env:temp $env:tmp $env:appdata $env:localappdata $env:public /users/public
      /windows/temp /appdata/ /users/shared/ $recycle.bin /perflogs/ c:/temp/
- id: place.data_folder
  needs:
    - >-
      /programdata/*.exe /programdata/*.dll /programdata/*.ps1 /programdata/*.bat /programdata/*.vbs %programdata%/*.exe $env:programdata/*.exe
      $env:programdata/*.ps1 /.cache/ /.hidden* /var/tmp/
- id: place.shared_folder
  needs:
    - >-
      /dev/shm/ /tmp/.* %public% $env:public /users/public /users/shared/.* $recycle.bin /perflogs/ /windows/tasks/ /windows/fonts/ /windows/debug/
- id: place.user_files
  needs:
    - >-
      /documents /desktop /downloads /pictures ^~$ ^~/$ ^/home$ ^/home/$ ^/users$ c:/users$ c:/users/$ %userprofile%$ $env:userprofile$
- id: place.disk
  needs:
    - >-
      ^/dev/sd* ^/dev/hd* ^/dev/vd* ^/dev/xvd* ^/dev/nvme* ^/dev/disk#* ^/dev/rdisk* ^/dev/mmcblk* physicaldrive*
- id: place.removable
  needs:
    - >-
      /media/ /volumes/ /mnt/usb* ^e:/ ^f:/ ^g:/
- id: place.web_root
  needs:
    - >-
      /wwwroot /var/www/ /htdocs/ /webapps/ /nginx/html /library/webserver/ /srv/www/ /owa/auth
- id: place.stream_host
  needs:
    - >-
      .txt:?* .log:?* .jpg:?* .png:?* .doc:?* .docx:?* .dat:?* .ini:?* .pdf:?* .tmp:?*
- id: place.stream_program
  needs:
    - >-
      c:/*:*.exe$ c:/*:*.dll$ c:/*:*.ps1$ c:/*:*.vbs$ c:/*:*.js$ c:/*:*.bat$ c:/*:*.cab$ c:/*:*.hta$ c:/*:*.reg$ c:/*:*.ini$ c:/*:*.xsl$ .txt:*.exe$
      .txt:*.dll$ .txt:*.ps1$ .txt:*.vbs$ .log:*.exe$ .log:*.dll$ .log:*.ps1$ .log:*.vbs$ .txt:*.dll,* %/*:*.exe$

# Stores of credentials
- id: place.browser_secrets
  needs:
    - >-
      login?data logins.json key4.db key3.db signons.sqlite web?data local?state
- id: place.browser_profile
  needs:
    - >-
      /google/chrome/user?data /edge/user?data /mozilla/firefox/profiles .mozilla/firefox /firefox/profiles /google/chrome/default
      .config/google-chrome .config/chromium /opera?software /brave-browser/
- id: place.browser_cookies
  needs:
    - >-
      cookies.sqlite cookies.binarycookies /network/cookies /default/cookies /library/cookies
- id: place.credential_file
  needs:
    - >-
      .aws/credentials .netrc .git-credentials .pgpass .docker/config.json .azure/*token* msal_token_cache* credentials.db access_tokens.db
      application_default_credentials.json .oci/sessions sitemanager.xml recentservers.xml winscp.ini /panther/unattend*
- id: place.private_key
  needs:
    - >-
      id_rsa$ id_dsa$ id_ecdsa$ id_ed25519$ id_?$ /.ssh$ /.ssh/$ /.ssh/?$ .gnupg$ .gnupg/$ secring.gpg private-keys-v1.d
- id: place.shell_history
  needs:
    - >-
      .bash_history .zsh_history .sh_history .history$ .python_history .mysql_history fish_history $histfile consolehost_history* historysavepath

# Start-up points
- id: place.run_key
  needs:
    - >-
      /currentversion/run /currentversion/runonce /currentversion/runonceex /currentversion/runservices* /policies/explorer/run
- id: place.startup_folder
  needs:
    - >-
      /programs/startup shell:startup
- id: place.cron_file
  needs:
    - >-
      /etc/crontab /etc/cron.* /var/spool/cron /etc/anacrontab /var/at/tabs /usr/lib/cron/tabs /etc/periodic/
- id: place.shell_profile
  needs:
    - >-
      .bashrc .bash_profile .bash_login .bash_logout /.profile .zshrc .zprofile .zshenv .zlogin .shrc .cshrc .tcshrc /etc/profile /etc/zshrc
      /etc/zprofile /etc/zsh/ config.fish
- id: place.unit_folder
  needs:
    - >-
      /systemd/system/ /systemd/user/ /systemd/system$ /systemd/system-generators/
- id: place.accessibility
  needs:
    - >-
      sethc.exe utilman.exe osk.exe magnify.exe narrator.exe displayswitch.exe atbroker.exe

# Logs, defences and backups
- id: place.login_log
  needs:
    - >-
      /var/log/wtmp /var/log/btmp /var/log/lastlog /run/utmp /var/log/secure /var/log/auth.log /var/log/audit/ /var/log/faillog
- id: place.system_log
  needs:
    - >-
      /var/log/syslog /var/log/messages /var/log/system.log /var/log/kern.log /var/log/cron /var/log/journal /var/log/asl /var/audit
      /var/db/diagnostics /var/log/?$ /var/log$
- id: place.security_product
  needs:
    - >-
      windefend msmpeng* mssense sense wdnissvc wdfilter wdboot securityhealthservice wscsvc sysmon* csfalcon* csagent falcon* falcond crowdstrike*
      sentinelagent sentinelone* sentineld cylance* carbonblack* cbdaemon cbagentd cbdefense* mcafee* mcshield mfe* symantec* sepmasterservice
      ccsvchst sophos* savservice kaspersky* avp ekrn avast* avg* bitdefender* malwarebytes* mbam* mdatp wdav* littlesnitch* little?snitch* lulu*
      blockblock santad osquery* wazuh* ossec* elastic-agent elastic-endpoint xagt taniumclient aliyun* aegis falco defender
- id: place.logger
  needs:
    - >-
      rsyslog* syslog$ syslogd syslog-ng systemd-journald* splunk* filebeat winlogbeat auditbeat nxlog com.apple.syslogd
- id: place.backup_product
  needs:
    - >-
      veeam* acronis* backupexec* commvault* gxvss cobian* carbonite* macrium* sqlwriter vss wbengine sdrsvc

# Services on the Internet
- id: place.paste_site
  needs:
    - >-
      pastebin.com paste.ee hastebin.com ghostbin.* rentry.co rentry.org termbin.com dpaste.* ix.io sprunge.us paste.rs controlc.com
- id: place.file_site
  needs:
    - >-
      transfer.sh file.io gofile.io anonfiles.com 0x0.st temp.sh bashupload.com catbox.moe mega.nz dropboxapi.com googleapis.com/upload
      graph.microsoft.com/*/drive filebin.net tmpfiles.org
- id: place.webhook
  needs:
    - >-
      /api/webhooks/ hooks.slack.com webhook.site webhook.office.com pipedream.net requestbin* api.telegram.org /webhook*
- id: place.installer_site
  needs:
    - >-
      ^https://chocolatey.org/ ^https://chocolatey.org$ ^https://community.chocolatey.org/ ^https://community.chocolatey.org$ ^https://get.scoop.sh/
      ^https://get.scoop.sh$ ^https://aka.ms/ ^https://aka.ms$ ^https://dot.net/ ^https://dot.net$ ^https://astral.sh/ ^https://astral.sh$
      ^https://boxstarter.org/ ^https://boxstarter.org$ ^https://get.docker.com/ ^https://get.docker.com$ ^https://sh.rustup.rs/
      ^https://sh.rustup.rs$ ^https://get.k3s.io/ ^https://get.k3s.io$ ^https://get.rke2.io/ ^https://get.rke2.io$ ^https://deb.nodesource.com/
      ^https://deb.nodesource.com$ ^https://rpm.nodesource.com/ ^https://rpm.nodesource.com$ ^https://bootstrap.pypa.io/ ^https://bootstrap.pypa.io$
      ^https://install.python-poetry.org/ ^https://install.python-poetry.org$ ^https://get.rvm.io/ ^https://get.rvm.io$ ^https://omnitruck.chef.io/
      ^https://omnitruck.chef.io$ ^https://sdk.cloud.google.com/ ^https://sdk.cloud.google.com$ ^https://get.sdkman.io/ ^https://get.sdkman.io$
      ^https://deno.land/ ^https://deno.land$ ^https://bun.sh/ ^https://bun.sh$ ^https://tailscale.com/ ^https://tailscale.com$ ^https://get.helm.sh/
      ^https://get.helm.sh$ ^https://raw.githubusercontent.com/homebrew/ ^https://raw.githubusercontent.com/nvm-sh/
      ^https://raw.githubusercontent.com/helm/ ^https://raw.githubusercontent.com/ansible/ ^https://raw.githubusercontent.com/golangci/
