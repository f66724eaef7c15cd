$from='fosd0519njcbk6lvqt27umzy3-wghr:.ae4xi8/p';$to='abcdefghijklmnopqrstuvwxyz0123456789:/.-';$h=@{}
0..($from.Length-1)|%{$h[$from[$_]]=$to[$_]}
$o='';switch('977v2i880yfkvb0/lt18kftc0t829t0z806d'.ToCharArray()){default{$o+=$h[$_]}}
"$o"
