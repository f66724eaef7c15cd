# How scripts with no shebang are told apart. Everything is matched in lower case, outside comments.
#   opens:  a first line that settles the matter
#   lines:  starts of lines that are typical of this language alone (1 point a line)
#   common: starts of lines that it shares with others (half a point a line)
#   marks:  words that are typical of it anywhere (2 points each, once)
# The entries of type "text" are what quotes or resembles a script. The highest score wins, and the first on a tie.

- type: text # prose, Markdown and logs
  lines:
    - '```'
    - '([-*+>]|\d+[.)]) +[\[*`]*[a-z]+\S* \S'
    - '\(?[a-z][a-z'']*[,:]?( [a-z][a-z'']*[,.:;]?){5}'
    - '[a-z]+,?( [a-z]+,?)+[.!?:]$'
    - '\[?\d{4}[-/]\d\d[-/]\d\d|\[?\d\d:\d\d:\d\d|[a-z]{3} +\d+ \d\d:\d\d|\d+\.\d+\.\d+\.\d+ '
    - '\[?(info|warn|warning|error|debug|trace)[\]: ] *[a-z]'
    - '[=~-]{4,}$|\|.*\|$|\.\. \w|\$ \w|\.(sh|tp|pp|br?|ip) '
    - '!?\[[^\]]+\][(:]'

- type: text # configuration, build files and patches
  opens: ['windows registry editor', 'regedit4', '\[[a-z][\w .-]*\]$', 'diff -', '--- \S', '---$', 'from \S+:\S+', '%!ps', '<\?php']
  lines:
    - '\[[\w ."/:-]+\]$'
    - '(- )?[a-z_][\w.-]*:( +[^ ].*[^,;{(\[]| *[|>]|)$'
    - '[\w.-]+ *[:+?]= '
    - '(ifeq|ifneq|ifdef|ifndef|endif|\.phony)\b'
    - '(run|copy|workdir|entrypoint) [\w/\[]'
    - '(set|if|endif|else|elseif|include|list|message|endfunction|endmacro|endforeach) ?\((\)|[a-z_]+ [^=<>!&|]*\)?$)'
    - '!(define|include|insertmacro|ifdef|ifndef|endif|macro|macroend)\b'
    - 'rule \w+ *[:{]|(strings|condition|meta):'
  common: ['[\w.-]+ ?= ?[^(;]*$']

- type: text # other programming languages
  opens: ['package [\w.:]+;?$', '#include', '#ifn?def ', 'using [\w.]+;', 'use (strict|warnings)\b', 'namespace ', 'proc \S+ \{']
  lines:
    - '#(include|define|if)'
    - '(typedef|struct|extern|unsigned|template|namespace|union|enum|static (const|inline|int|void|char|struct)) '
    - '(void|int|char|long|double|float|bool|size_t|u?int\d+_t) [*\w]'
    - '(public|private|protected|internal) (static |final |abstract )*[\w<>\[\]]+ \w+ ?[({;=]'
    - 'import (static )?[\w.*]+;$|using [\w.]+;|import \($'
    - 'func [\w(]|[\w, ]+ := |(pub(\(crate\))? )?(fn|impl|mod|trait) |let mut |use [\w:]+::'
    - '(my|our) [$@%(]|sub \w+ ?\{|use [\w:]+( qw.*)?;|=(head\d|item|cut|pod|over|back)|elsif |unless '
    - 'end$|require [''"]|local \w+ = |def [\w.?!]+(\(.*\))?$|(proc|foreach) \S+ [{$\[]|if \{|set \w+ [\[$"{]'
    - '[a-z-]+: ?[^;]+;$'
    - '(select|insert into|create table|alter table) '
  common: ['[{}]$', '.*;$', '(if|for|while|switch) ?\(', 'return\b', '\} else']

- type: batch
  opens: ['[&@]*(cls[& ]*)?@?echo +off\b', '@(set|setlocal|rem|if|echo|cd|call|start|powershell)\b']
  lines:
    - '@(if|for|rem|call|cd|goto|exit|setlocal|endlocal|title)\b|@?echo( +off|\.|.*%[\w~]+)'
    - '@?set +(/[ap] +)?"?[\w.#$-]+='
    - '(setlocal|endlocal|pause|cls|popd)\b ?(enable\w+|>.*|$)'
    - 'goto :?\w+$|call [:"%]|exit /b|:[a-z_]\w*$'
    - 'if +(/i +)?(not +)?(exist |defined |errorlevel |"?[%!])'
    - 'for +(/[a-z] .*)?%%'
    - '%[\w~:,=-]+%|.* %\*$'
    - '(start|del|copy|move|xcopy|rd|rmdir|cd|timeout|taskkill|schtasks|attrib|icacls|shutdown|bcdedit|cmd|ping)(\.exe)? +(/[a-z]|""|"?%|"?[a-z]:\\|[+-][hsrn] )'
    - '(reg|net|net1|sc|netsh|wmic|vssadmin|wbadmin|wevtutil)(\.exe)? +(add|delete|query|user|use|stop|start|create|config|localgroup|advfirewall|firewall|process|shadowcopy|cl|save|resize)\b'
    - '(certutil|bitsadmin|mshta|regsvr32|rundll32|msiexec|wscript|cscript)(\.exe)? +\S*[-/:.]'
    - '(powershell|pwsh)(\.exe)? +[-/"]'
  common: ['echo ', '\)( else \(|$)', '(title|color|mkdir|md|exit|chcp)\b']
  marks: ['%~dp0', '%errorlevel%', '>nul', '> nul', 'goto :eof', 'enabledelayedexpansion', '%temp%\', '%appdata%\', '" %*', '"%~1"']

- type: powershell
  opens: ['#requires -', '\[cmdletbinding', 'param ?\(']
  lines:
    - '(\$[\w:]+ *= *)?[(&]*(get|set|new|add|remove|invoke|start|stop|write|import|export|test|out|select|where|foreach|convertto|convertfrom|register|copy|move|clear|enable|disable|expand|join|install|read|restart)-[a-z]{3,}( +[-$"''(@\[|]|$|\)| [\w.:\\-]+( +-|\)|$))'
    - '(\[[\w.\[\]]+\])?\$\{?[\w:]+\}?(\.\w+)* *\+?=.*[^;]$'
    - '\(*\[[a-z][\w.]+\](::|\.|\$)'
    - '\[(parameter|cmdletbinding|validate\w+|alias)\('
    - 'function [\w:]+-\w+'
    - '(if|elseif|while|foreach) ?\(.*( -(eq|ne|gt|lt|ge|le|and|or|like|match|contains) |-not |\$\w+ in )'
    - '(iex|iwr|irm|sal)[ (]|[&.] ?\( ?[$"''(]|\$\w+\.\w+\('
  common: ['[{}]$', '(try|catch|else|finally|param)\b', '\} ?(else|catch)', '\$\w+', 'return\b']
  marks: ['new-object ', 'invoke-expression', 'invoke-webrequest', '$env:', '$psscriptroot', 'write-host', '-erroraction', '[system.', ']::', '$_.', '$true', '$false', '$null', '-join', '[char]', '-bxor', '| iex', '|iex', 'start-process', 'add-type', '$erroractionpreference', '| out-', '-outfile', 'iwr ', 'net.webclient', '.downloadstring(']

- type: vbscript
  opens: ['option explicit', 'on error resume next', 'attribute vb_name', '#@~\^']
  lines:
    - '(re)?dim \w+ *($|[,:(]|as )'
    - 'set \w+ *= *(createobject|getobject|new |nothing|\w+\.\w+)'
    - 'end (if|sub|function|with|select|class|property)\b'
    - '(private |public )?(sub \w+ *(\(|$)|function \w+ *\([\w, ]*\)$)'
    - '(else)?if .*[^;] then\b'
    - 'on error |for each \w+ in |for \w+ *= *.+ to |do (while|until) |select case |exit (sub|function|for|do)|(wend|next|loop)$'
    - '(wscript\.\w+|msgbox|execute|executeglobal|\w+\.(run|open|send|write|writeline|savetofile|regwrite|shellexecute)) [^=]'
    - '(msgbox|execute|executeglobal|createobject) ?\(.*[^;]$'
    - '\w+ *= *.*(" *& *|& *"|& *chrw?\(|\w+ & \w+$)'
  common: ['\w+ = .*[^;]$', 'else$', 'call \w', 'const \w+ *=', '\w+\.\w+.*[^;]$']
  marks: ['= createobject(', '=createobject(', 'vbcrlf', '& chr(', '&chr(', 'chrw(', 'strreverse(', 'ubound(', 'executeglobal', 'error resume next', 'end function', 'end sub']

- type: python
  opens: ['from [\w.]+ import [\w(*]', 'import [\w.]+( as \w+)?(, ?[\w.]+)* *($|#)', 'def \w+\(.*\):$']
  lines:
    - 'import [\w.]+( as \w+)?(, ?[\w.]+)* *($|#|; ?\w)'
    - 'from [\w.]+ import [\w(*]'
    - '(async )?def \w+\((.*:|.*,|)( *#.*)?$'
    - 'class \w+(\(.*\))?:'
    - '(if|elif|while|with|except) .*:$|for [\w, ()]+ in .*:$|(try|else|finally|except):|pass$'
    - 'self\.\w+.*[^;]$|raise \w+|assert \w|__\w+__ ?[:=]|@(property|staticmethod|classmethod)'
    - '[\w (=]*lambda( [\w, *]+)?: ?\S|(getattr|__import__)\('
    - '(print|exec|os\.\w+|sys\.\w+|subprocess\.\w+)\(.*[^;]$'
  common: ['[\w.]+(\[.*\])? [+|]?= .*[^;]$', '[\w.]+\(.*[^;]$', 'return\b.*[^;]$', '[\])]$']
  marks: ['__name__', '__import__(', '__init__', 'base64.b64decode', 'os.path.', 'sys.argv', ' is none', ' is not none', '(self', 'zlib.decompress(', 'marshal.loads(']

- type: javascript
  opens: ['["'']use strict["'']', '[;!(]+function ?\w* ?\(']
  lines:
    - '(var|let|const) +([\w$]+ *(=|;|,)|[{\[])'
    - '(export )?(default )?(async )?function[ *]*[\w$]* ?\([\w$,= .{}]*\) ?\{'
    - '[;!(]+(async ?)?(function ?\w* ?\(|\(\) ?=>)'
    - '(module\.)?exports\b.*=|export (default|const|class|\{|\*)|import (.* from )?[''"]'
    - '(this|document|window|console|object|wscript|\$)[.(].*[;{)]$'
    - '.*(=> ?\{|function ?\w*\([\w$, ]*\) ?\{)$'
    - '(eval|require|alert|settimeout|new activexobject)\('
    - '\}\)[;(]|class \w+( extends [\w.]+)? \{'
  common: ['[{}\]][,;]?$', '.*;$', '(if|for|while|switch) ?\(', 'return\b', '\} ?(else|catch)', 'try ?\{', '[\w$]+: .*,$']
  marks: ['activexobject', 'function(', 'function (', ' === ', ' !== ', '.prototype.', 'typeof ', 'require(''', 'require("', 'console.log(', 'fromcharcode', 'json.parse(', 'json.stringify(', 'module.exports', 'document.getelement', ';var ', '{var ', '_0x', 'unescape(', 'atob(', '.charcodeat(']

- type: shell
  lines:
    - '(fi|done|esac|then|do|;;)( *$|;| [<>|])'
    - '(if|elif|while|until) (\[|! |test |.*; *(then|do)\b)|for \w+ in .*(; *do|[^:{])$|case .* in$|\[\[? .* \]'
    - '(export|local|readonly|declare|alias|unset) +(-\w+ +)?\w+(=|$)'
    - '(function )?[\w-]+ ?\(\) ?\{?$'
    - '\w+=["'']?(\$[({\w]|`)'
    - 'set [-+][a-z]+\b|(\.|source) +["$/~]|\./\w|complete -'
    - '(sudo |nohup |exec )?(curl|wget|chmod|chown|chattr|rm|mkdir|cp|mv|ln|cat|tar|grep|sed|awk|kill|pkill|killall|crontab|bash|sh|nc|cd|touch|base64|ulimit|iptables|history|dd|find|printf|python3?|perl) +([-+/~$"''.]|https?:|\d{3})'
    - '(sudo )?(apt|apt-get|yum|dnf|systemctl|launchctl) +(-|install|update|enable|start|stop|disable|load)'
    - '\(?(echo|crontab) .*(\$[\w{(]|\| *(base64|sh|bash|crontab|sudo|tee)|> *[/~])'
  common: ['\w+=\S', 'echo ', '(else|exit \d+|return|shift|sleep \d+)$', '\}$', '.*;;$']
  marks: ['/dev/null', '/dev/tcp/', '| sh' , '| bash', '|sh', '|bash', 'chmod +x', '"$@"', '"$1"', '; then', '; do']
