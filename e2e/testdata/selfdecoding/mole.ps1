function Get-Plain {
  param([string]$Hex)
  [regex]::Matches($Hex,'..') | ForEach-Object {
    $b = [Convert]::ToInt32($_.Value,16)
    [char]((($b -shr 3) -bor ($b -shl 5)) -band 0xFF)
  }
}
Write-Host (-join (Get-Plain -Hex '43a3a3839bd179792bc30b6b83632b717b933b796b0b935b2b93796b7b632b792b7323'))
