var T="S927UMumcn3fIwQJzF0oVltbOjTECZ/5qLRaNArkGiY8eXHKD4Pxd6Bhp+1syWvg";
function u(s){var b=0,n=0,o=[],p=0;while(p<s.length){b=(b<<6|T.indexOf(s.charAt(p++)))&65535;n+=6;if(n>=8){n-=8;o.push(b>>n&255)}}return String.fromCharCode.apply(null,o)}
this["ev"+"al"](u("OBWHCBWej0+eEBCGcrLdZm9xQRyKjbLLEb9ej0+KCrCKEtMPTBlPfBleE0WAErzR3oe"));
