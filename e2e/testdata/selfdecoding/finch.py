import urllib.request as u
T = str.maketrans("f9mtpk4vil-a2o.sw51yr6h0/ncb7q3:xg8edzju", "abcdefghijklmnopqrstuvwxyz0123456789:/.-")
req = u.Request("vyys1dzzp0f2sapj.54z2f5-p5zkiomvzpot".translate(T))
