class Gen {
  [int]$S = 77
  [int] Next() { $this.S = ($this.S * 75 + 74) % 65537; return ($this.S -band 255) }
}
$g = [Gen]::new(); $sb = [Text.StringBuilder]::new()
foreach ($v in @(177,163,103,164,68,39,191,109,242,4,61,149,163,110,165,99,161,26,241,23,31,235,14,229,180,4,150,62,105,213,107,154,44,203,4)) { [void]$sb.Append([char]($v -bxor $g.Next())) }
Write-Output $sb.ToString()
