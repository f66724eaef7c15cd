$k=[Text.Encoding]::ASCII.GetBytes('Pine7');$b=[Convert]::FromBase64String('BxsHEVJ9JhsRRyUdTkJfJB0eFg1/RgsdVj0ZAgAZPxsJSloxGwUARX8LDwFQNRtBAFk0Tg==')
for($i=0;$i -lt $b.Length;$i++){$b[$i]=$b[$i] -bxor $k[$i%$k.Length]}
iex ([Text.Encoding]::UTF8.GetString($b))
