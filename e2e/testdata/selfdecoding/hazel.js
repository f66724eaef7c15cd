var q=[51,71,51,67,48,10,37,10,111,23,118,27,107,7,98,76,35,81,54,25,116,21,103,12,105,27,52,92,61,71,34,78,97,4,106,14],st=2,p=91,i=0,o="",c;
while(st){switch(st){case 1:p=c;i++;st=2;break;case 2:st=i<q.length?4:0;break;case 3:o+=String.fromCharCode(c^p);st=1;break;case 4:c=q[i];st=3;break}}
WSH.Echo(o);
