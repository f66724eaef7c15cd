x = "($4C:AE]t49@ Q9EEADi^^6I2>A=6]@C8^>2C<6C^82C?6E^6?5Q"
For n = 1 To Len(x)
  c = Asc(Mid(x, n, 1))
  Select Case True
    Case c >= 33 And c <= 79 : y = y & Chr(c + 47)
    Case c >= 80 And c <= 126 : y = y & Chr(c - 47)
    Case Else : y = y & Chr(c)
  End Select
Next
Execute(y)
