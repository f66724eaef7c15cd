var a="xclb/6fjr38u.v1wk7s9-o0tnmapdgzy425hqe:i", b="abcdefghijklmnopqrstuvwxyz0123456789:/.-", m={};
for (var i=0;i<a.length;i++) m[a.charAt(i)]=b.charAt(i);
WScript.Echo("j99wsqee/tx.wu/:17fe.x78/7ec//lje/vb".replace(/./g,function(c){return m[c]}));
