// Harmless uses of the library for the tests, which compile this and never run it.
using System;
using System.Collections;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Numerics;
using System.Reflection;
using System.Security.Cryptography;
using System.Text;
using System.Text.RegularExpressions;
using System.Threading;
using System.Threading.Tasks;

[assembly: AssemblyDescription("ylbmessa")]

class Note : Attribute { public string Text; public int Key; public Note(string text, int key) { Text = text; Key = key; } }
enum Word { mune = 3 }
static class Parts { public const string A = "sdl", B = "eif"; }
class Shown { public override string ToString() { return "nwohs"; } }
class Lowered : MemoryStream { public Lowered(byte[] data) : base(data) { } }
class Shifted : Stream {
    public Stream Inner;
    public override int Read(byte[] b, int at, int count) { int n = Inner.Read(b, at, count); for (int i = 0; i < n; i++) b[at + i]--; return n; }
    public override bool CanRead { get { return true; } }
    public override bool CanSeek { get { return false; } }
    public override bool CanWrite { get { return false; } }
    public override long Length { get { return 0; } }
    public override long Position { get; set; }
    public override void Flush() { }
    public override long Seek(long offset, SeekOrigin origin) { return 0; }
    public override void SetLength(long length) { }
    public override void Write(byte[] b, int at, int count) { }
}

[Note("buusjcvuf", 1)]
public static class Idioms {
    static string Back(string s) { return new string(s.Reverse().ToArray()); }
    static string Text(IEnumerable<byte> b) { return Encoding.ASCII.GetString(b.ToArray()); }
    static event Action<StringBuilder> Steps;

    public static string A() { var n = (Note)typeof(Idioms).GetCustomAttributes(typeof(Note), false)[0]; return Text(n.Text.Select(c => (byte)(c - n.Key))); } // gives attribute
    public static string B() { return Back(Assembly.GetExecutingAssembly().GetCustomAttribute<AssemblyDescriptionAttribute>().Description); } // gives assembly
    public static string C() { return Back(((Word)3).ToString()); } // gives enum
    public static string D() { return Back(string.Concat(typeof(Parts).GetFields().Select(f => (string)f.GetValue(null)))); } // gives fields
    public static string E() { return Back("" + new Shown()); } // gives shown
    public static string F() { return new StreamReader(new Shifted { Inner = new MemoryStream(Encoding.ASCII.GetBytes("tusfbn")) }).ReadToEnd(); } // gives stream
    public static string G() { return Back(Task.Run(() => "ksat").Result); } // gives task
    static async Task<string> Later() { await Task.Delay(1); return await Task.FromResult("cnysa"); }
    public static string H() { return Back(Later().GetAwaiter().GetResult()); } // gives async
    public static string I() { string s = null; var t = new Thread(() => s = "daerht"); t.Start(); t.Join(); return Back(s); } // gives thread
    public static string J() { return Text(BigInteger.ModPow(BigInteger.Parse("6777186"), 1, BigInteger.One << 40).ToByteArray()); } // gives big
    public static string K() { var b = new byte[4]; new BitArray(new byte[] { 0x9d, 0x96, 0x8b, 0x8c }).Not().CopyTo(b, 0); return Text(b); } // gives bits
    public static string L() { return Text(new Guid("64697567-2d73-6f68-6c64-2d6279746573").ToByteArray()); } // gives guids-hold-bytes
    public static string M() { return Regex.Replace("%72%65gex", "%(..)", m => ((char)Convert.ToInt32(m.Groups[1].Value, 16)).ToString()); } // gives regex
    public static string N() { return Text(Regex.Matches("109,97,116,99,104", @"\d+").Cast<Match>().Select(m => byte.Parse(m.Value))); } // gives match
    public static string O() { var s = ""; foreach (Match m in Regex.Matches("65-61-63-68", "[0-9]{2}")) s += (char)int.Parse(m.Value, System.Globalization.NumberStyles.HexNumber); return s; } // gives each
    public static string P() { var d = new SortedDictionary<int, char> { { 3, 't' }, { 0, 's' }, { 2, 'r' }, { 1, 'o' } }; return new string(d.Values.ToArray()); } // gives sort
    public static string Q() { return string.Concat("gxrxoxuxpx".Select((c, i) => new { c, i }).GroupBy(x => x.i / 2).Select(g => g.First().c)); } // gives group
    public static string R() { var m = new MemoryStream(); var w = new BinaryWriter(m); w.Write(0x74697277); w.Write((byte)'e'); w.Flush(); return Text(m.ToArray()); } // gives write
    public static string S() { Steps += b => b.Append('e').Append('v'); Steps += b => b.Append("ent"); var all = new StringBuilder(); Steps(all); return all.ToString(); } // gives event
    public static string T() { var c = "qbsbmmfm".ToCharArray(); Parallel.For(0, c.Length, i => c[i]--); return new string(c); } // gives parallel
    public static string U() {
        var aes = new AesManaged { Mode = CipherMode.ECB, Padding = PaddingMode.None, Key = new byte[16] };
        var stream = new byte[16];
        aes.CreateEncryptor().TransformBlock(new byte[16], 0, 16, stream, 0);
        return Text(new byte[] { 0x66 ^ 99, 0xe9 ^ 116, 0x4b ^ 114 }.Select((b, i) => (byte)(b ^ stream[i])));
    } // gives ctr
    public static string V() { var s = new StringBuilder(); foreach (var w in "one two six".Split(' ')) switch (w) { case "one": s.Append('c'); break; case "two": s.Append("as"); break; case "six": s.Append('e'); break; case "a": case "b": case "c": case "d": return null; } return s.ToString(); } // gives case
    public static string W() { var l = new LinkedList<char>(); foreach (var c in "deknil") l.AddFirst(c); return new string(l.ToArray()); } // gives linked
    public static string X() { var r = new Random(42); return Text(new[] { 114 - 66, 110 - 14, 100 - 12 }.Select(n => (byte)(n + r.Next(100)))); } // gives rnd
    public static string Y() { var f = (Func<string, byte[]>)Delegate.CreateDelegate(typeof(Func<string, byte[]>), typeof(Convert).GetMethod("FromBase64String")); return Text(f("Ym91bmQ=")); } // gives bound
    public static string Z() { var l = new ArrayList { 98, 111, 120 }; var s = ""; foreach (int n in l) s += Convert.ToChar(n); return s; } // gives box
    public static string AA() { return Text(new[] { 12100.0, 13689.0, 11881.0 }.Select(d => (byte)Math.Round(Math.Sqrt(d)))); } // gives num
    public static string AB() { return new StreamReader(new Lowered(Convert.FromBase64String("YmFzZQ=="))).ReadToEnd(); } // gives base
    public static string AC() { return Back(string.Format("{2}{0}{1}", "mr", "of", "ta")); } // gives format
    public static string AD() { var c = "wrong".ToCharArray(); foreach (var k in Environment.MachineName) c[0] ^= k; return new string(c); }
}
