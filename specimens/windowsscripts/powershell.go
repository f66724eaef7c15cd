package windowsscripts

import (
	"bytes"
	"compress/flate"
	"crypto/aes"
	"crypto/cipher"
	"crypto/pbkdf2"
	"crypto/sha1"
	"encoding/hex"
	"fmt"
	"strings"

	"tribunal/shared/text"
)

func withAES(plain, key, iv []byte) []byte {
	block, _ := aes.NewCipher(key) // the keys here have a valid length
	missing := aes.BlockSize - len(plain)%aes.BlockSize
	data := append(plain, bytes.Repeat([]byte{byte(missing)}, missing)...)
	cipher.NewCBCEncrypter(block, iv).CryptBlocks(data, data)
	return data
}

func deflated(plain string) string {
	var packed bytes.Buffer
	w, _ := flate.NewWriter(&packed, flate.BestSpeed)
	_, _ = w.Write([]byte(plain)) // a buffer does not fail
	w.Close()
	return packed.String()
}

// evaluator spells Invoke-Expression.
func (g *generator) evaluator() string {
	spellings := []string{
		"iex", "InVoKe-ExPrEsSiOn", "I`E`X", "&('{1}{0}' -f 'ex','i')", ".($env:ComSpec[4,15,25]-join'')", "&($ShellId[1]+$ShellId[13]+'x')",
		"&($PSHome[21]+$PSHome[34]+'x')", ".((gv '*mdr*').Name[3,11,2]-join'')", "&(gal i*x)", "&(gcm *ke-E*)",
		".(([string]$VerbosePreference)[1,3]+'x'-join'')",
	}
	return spellings[g.IntN(len(spellings))]
}

func (g *generator) powerShell() {
	add := func(style string, template func(string) string) {
		g.add("powershell", style, "Write-Host %s", template)
	}
	key, shift, iv := g.word(16), 1+g.IntN(90), g.word(16)
	add("xor loop", func(plain string) string {
		return fmt.Sprintf(`$@a = [Convert]::FromBase64String('%s'); $@b = '%s'
for ($i = 0; $i -lt $@a.Length; $i++) { $@a[$i] = $@a[$i] -bxor $@b[$i %% $@b.Length] }
%s ([Text.Encoding]::UTF8.GetString($@a))`, base64Of(xor(plain, key)), key, g.evaluator())
	})
	add("pipeline", func(plain string) string {
		codes := each(plain, "~", func(_, c int) any { return fmt.Sprintf("%o", c+shift) })
		return fmt.Sprintf(`-join ('%s'.Split('~') | %% { [char]([Convert]::ToInt16($_, 8) - %d) }) | %s`, codes, shift, g.evaluator())
	})
	add("rc4 function", func(plain string) string {
		return fmt.Sprintf(`function @a([byte[]]$d, [string]$k) {
  $s = 0..255; $j = 0
  0..255 | %% { $j = ($j + $s[$_] + $k[$_ %% $k.Length]) %% 256; $s[$_], $s[$j] = $s[$j], $s[$_] }
  $i = $j = 0
  foreach ($b in $d) { $i = ($i + 1) %% 256; $j = ($j + $s[$i]) %% 256; $s[$i], $s[$j] = $s[$j], $s[$i]; $b -bxor $s[($s[$i] + $s[$j]) %% 256] }
}
if ((Get-Date).Year -gt 2000) { & ([scriptblock]::Create(-join [char[]](@a ([Convert]::FromBase64String('%s')) '%s'))) }`, base64Of(withRC4(plain, key)), key)
	})
	add("aes and deflate", func(plain string) string {
		derived, _ := pbkdf2.Key(sha1.New, key, []byte(iv), 100+shift, 48)
		return fmt.Sprintf(`$@a = New-Object Security.Cryptography.Rfc2898DeriveBytes('%s', [Text.Encoding]::ASCII.GetBytes('%s'), %d)
$@b = New-Object System.Security.Cryptography.AesManaged; $@b.Key = $@a.GetBytes(32); $@b.IV = $@a.GetBytes(16)
$@c = New-Object IO.MemoryStream(,[Convert]::FromBase64String('%s'))
$@d = New-Object Security.Cryptography.CryptoStream($@c, $@b.CreateDecryptor(), 'Read')
(New-Object IO.StreamReader(New-Object IO.Compression.DeflateStream($@d, [IO.Compression.CompressionMode]::Decompress))).ReadToEnd() | %s`,
			key, iv, 100+shift, base64Of(withAES([]byte(deflated(plain)), derived[:32], derived[32:])), g.evaluator())
	})
	add("secure string", func(plain string) string {
		fields := "2|" + base64Of([]byte(iv)) + "|" + hex.EncodeToString(withAES(text.UTF16LE.Encode(plain), []byte(key), []byte(iv)))
		return fmt.Sprintf(`%s ([Runtime.InteropServices.Marshal]::PtrToStringAuto([Runtime.InteropServices.Marshal]::SecureStringToBSTR(
$('76492d1116743f0423413b16050a5345%s' | ConvertTo-SecureString -Key %s))))`,
			g.evaluator(), base64Of(text.UTF16LE.Encode(fields)), each(key, ",", func(_, c int) any { return c }))
	})
	add("class and table", func(plain string) string {
		alphabet := g.shuffled()
		return fmt.Sprintf(`class @a { [string]$t = '%s'; [string] @b([int[]]$p) { $o = ''; foreach ($n in $p) { $o += $this.t[$n] }; return $o } }
function @c { $ExecutionContext.InvokeCommand.InvokeScript([@a]::new().@b(@(%s))) }`,
			alphabet, each(plain, ",", func(_, c int) any { return strings.IndexByte(alphabet, byte(c)) }))
	})
	add("encoded command", func(plain string) string {
		inner := fmt.Sprintf(`$@a = %d; -join (%s | %% { $@a = ($@a * 5 + 1) %% 256; [char]($_ -bxor $@a) }) | %s`, shift, rolling(plain, shift), g.evaluator())
		return "powershell.exe -NoP -w 1 -enc " + base64Of(text.UTF16LE.Encode(strings.ReplaceAll(inner, "@a", "k")))
	})
	add("white space", func(plain string) string {
		blanks := each(plain, "\t\t", func(_, c int) any { return strings.Repeat(" ", c/16+1) + "\t" + strings.Repeat(" ", c%16+1) })
		return fmt.Sprintf("$@a = New-Object Text.StringBuilder\nswitch ('%s' -split \"`t`t\") { default { $h, $l = $_.Split(\"`t\")\n"+
			"[void]$@a.Append([char](($h.Length - 1) * 16 + $l.Length - 1)) } }\n%s \"$@a\"", blanks, g.evaluator())
	})
}

// rolling lists the bytes of a text under a key that changes at each.
func rolling(plain string, key int) string {
	return each(plain, ",", func(_, c int) any {
		key = (key*5 + 1) % 256
		return c ^ key
	})
}
