Function Unders($Tang){For($n=4;$n -lt $Tang.Length;$n+=5){$Ud+=$Tang.Substring($n,1)};$Ud}
$Sted=Unders 'atovh8wc4tp042tolfwpyxwns0itn:9z27/5ykf/l627ejeh5xmr6saxyn0mqcgsp40vklu95se2g61.fb5yozgb4raexbg9g0z/m19fmbiy6a486sr7jv3ksrp1e86lerk7s5/djxgfxjr7ezj4yrk6v9rpktiei7g2t3md7/hyz1ee4tgn3j4td'
Write-Host $Sted
