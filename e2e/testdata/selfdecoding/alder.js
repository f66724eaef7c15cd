function d(h,k){var o="";for(var i=0;i<h.length;i+=2)o+=String.fromCharCode(parseInt(h.substr(i,2),16)^k.charCodeAt(i/2%k.length));return o}
eval(d("171e57521b1d5c0f181e5e0956194d550402030e5b144140190155445a1e4b465b1c58531f144b0e151d5d44065e5c4f1053101a","tq9!"));
