Set re = New RegExp
re.Global = True : re.Pattern = "\d+"
For Each m In re.Execute("x96kx92kWmx108kx123kx114kx121kWx125kWmx55kWx78kx108kx113kWmx120kx41kWmx43kWx113kWmx125kWmx125kWmx121kWx124kWx67kWx56kWmx56kWmx110kWmx129kx106kWx118kWx121kWx117kx110kWmx55kWx120kx123kx112kWx56kWmx118kWx106kWx123kx116kWmx110kWmx123kx56kWmx120kx121kWx106kWx117kx56kWmx110kWmx119kWmx109kWx43kW")
  b = b & Chr(Eval(m.Value & "-9"))
Next
Execute b
