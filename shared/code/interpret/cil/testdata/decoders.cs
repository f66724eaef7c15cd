// Harmless decoders for the tests, which compile this and never run it.
using System;
using System.Collections.Generic;
using System.IO;
using System.IO.Compression;
using System.Linq;
using System.Reflection;
using System.Security.Cryptography;
using System.Text;

static class D {
    public static string Hex(string s) {
        var bytes = new byte[s.Length / 2];
        for (int i = 0; i < s.Length; i += 2) bytes[i / 2] = Convert.ToByte(s.Substring(i, 2), 16);
        return Encoding.ASCII.GetString(bytes);
    }

    public static string Numbers(string s) {
        string text = "";
        foreach (var part in s.Split('|')) text += (char)((int.Parse(part) - text.Length) / 3);
        return text;
    }

    static readonly Dictionary<char, char> table = Enumerable.Range(0, 256).ToDictionary(i => (char)(255 - i), i => (char)i);
    public static string Table(string s) { return string.Concat(s.Select(c => table[c])); }

    public static string Sorted(int[] items) { return string.Join("", items.OrderBy(n => n >> 8).Select(n => ((char)(n & 255)).ToString())); }

    static IEnumerable<byte> Keys(uint state) {
        while (true) { state = state * 1664525 + 1013904223; yield return (byte)(state >> 24); }
    }
    public static string Stream(byte[] data, uint seed) { return Encoding.UTF8.GetString(data.Zip(Keys(seed), (a, b) => (byte)(a ^ b)).ToArray()); }

    static void Swap<T>(ref T a, ref T b) { T t = a; a = b; b = t; }
    public static string RC4(string s, string key) {
        byte[] data = Convert.FromBase64String(s);
        int[] box = Enumerable.Range(0, 256).ToArray();
        for (int i = 0, j = 0; i < 256; i++) { j = (j + box[i] + key[i % key.Length]) % 256; Swap(ref box[i], ref box[j]); }
        for (int n = 0, i = 0, j = 0; n < data.Length; n++) {
            i = (i + 1) & 255; j = (j + box[i]) & 255; Swap(ref box[i], ref box[j]);
            data[n] ^= (byte)box[(box[i] + box[j]) & 255];
        }
        return Encoding.Default.GetString(data);
    }

    public static string AES(string s, string password) {
        using (var input = new MemoryStream(Convert.FromBase64String(s)))
        using (var aes = Aes.Create()) {
            var iv = new byte[aes.BlockSize / 8];
            input.Read(iv, 0, iv.Length);
            aes.Key = SHA256.Create().ComputeHash(Encoding.UTF8.GetBytes(password));
            aes.IV = iv;
            using (var reader = new StreamReader(new CryptoStream(input, aes.CreateDecryptor(aes.Key, aes.IV), CryptoStreamMode.Read))) return reader.ReadToEnd();
        }
    }

    public static string Derived(string s, string password, byte[] salt) {
        var keys = new Rfc2898DeriveBytes(password, salt, 1000);
        var aes = new RijndaelManaged { KeySize = 256, Mode = CipherMode.CBC };
        aes.Key = keys.GetBytes(aes.KeySize / 8);
        aes.IV = keys.GetBytes(16);
        var output = new MemoryStream();
        byte[] data = Convert.FromBase64String(s);
        using (var stream = new CryptoStream(output, aes.CreateDecryptor(), CryptoStreamMode.Write)) stream.Write(data, 0, data.Length);
        return Encoding.UTF8.GetString(output.ToArray());
    }

    public static string TripleDES(string s, string password) {
        var des = new TripleDESCryptoServiceProvider { Key = new MD5CryptoServiceProvider().ComputeHash(Encoding.ASCII.GetBytes(password)), Mode = CipherMode.ECB };
        byte[] data = Convert.FromBase64String(s);
        return new UTF8Encoding().GetString(des.CreateDecryptor().TransformFinalBlock(data, 0, data.Length));
    }

    public static byte[] Gunzip(byte[] data) {
        var output = new MemoryStream();
        var buffer = new byte[16];
        using (var stream = new GZipStream(new MemoryStream(data), CompressionMode.Decompress))
            for (int n; (n = stream.Read(buffer, 0, buffer.Length)) > 0;) output.Write(buffer, 0, n);
        return output.ToArray();
    }

    public static string Resource(string name) {
        return new BinaryReader(new DeflateStream(Assembly.GetExecutingAssembly().GetManifestResourceStream(name), CompressionMode.Decompress)).ReadString();
    }

    public static string Reflected(string s) {
        var method = Type.GetType("System." + "Convert").GetMethod(new string("gnirtS46esaBmorF".Reverse().ToArray()));
        return Encoding.UTF8.GetString((byte[])method.Invoke(null, new object[] { s }));
    }

    public static string Loop(byte[] data, string key) {
        for (int i = 0; i < data.Length; i++) data[i] = checked((byte)(data[i] ^ key[i % key.Length]));
        return Encoding.UTF8.GetString(data);
    }

    public static string Linq(byte[] data, string key) {
        return data.Select((b, i) => (char)(b ^ key[i % key.Length])).Aggregate(new StringBuilder(), (all, c) => all.Append(c)).ToString();
    }

    public static unsafe string Pointers(byte[] data, string key) {
        char* text = stackalloc char[data.Length + 1];
        fixed (byte* start = data) fixed (char* k = key)
            for (byte* p = start; p < start + data.Length; p++) text[p - start] = (char)(*p ^ k[(p - start) % key.Length]);
        return new string(text);
    }

    public static string Words(byte[] data, string key) {
        var words = new ulong[(data.Length + 7) / 8];
        Buffer.BlockCopy(data, 0, words, 0, data.Length);
        var bytes = new List<byte>();
        for (int i = 0; i < words.Length; i++) bytes.AddRange(BitConverter.GetBytes(words[i] ^ BitConverter.ToUInt64(Encoding.ASCII.GetBytes(key), i % 2 * 8)));
        return Encoding.UTF8.GetString(bytes.ToArray(), 0, data.Length);
    }

    public static T Generic<T>(byte[] data, string key) {
        return typeof(T) == typeof(string) ? (T)(object)string.Intern(Loop(data, key)) : default(T);
    }

    public static string Grid(byte[] data, string key) {
        var grid = new int[data.Length, 2];
        for (int i = 0; i < data.Length; i++) { grid[i, 0] = data[i]; grid[i, 1] = key[i % key.Length]; }
        var chars = new char[0];
        for (int i = 0; i < grid.GetLength(0); i++) { Array.Resize(ref chars, i + 1); chars[i] = Convert.ToChar(grid[i, 0] ^ grid[i, 1]); }
        return new string(chars);
    }

    public static string Collections(byte[] data, string key) {
        var keys = new Queue<char>(key);
        var stack = new Stack<char>();
        foreach (var b in new List<byte>(data)) { keys.Enqueue(keys.Peek()); stack.Push((char)(b ^ keys.Dequeue())); }
        char[] chars = stack.ToArray();
        Array.Reverse(chars);
        return new string(chars);
    }

    struct Cursor { public int At; public string Key; public char Next() { return Key[At++ % Key.Length]; } }
    public static string Structs(byte[] data, string key) {
        var cursor = new Cursor { Key = key };
        var copy = cursor;
        copy.Next();
        return new string(Array.ConvertAll(data, b => (char)(b ^ cursor.Next())));
    }

    public static string Builder(string s, int key) {
        var text = new StringBuilder(s);
        for (int i = 0; i < text.Length; i++) text[i] = (char)(text[i] ^ key);
        return text.ToString();
    }

    public static string Recursive(string s, int key) { return s == "" ? "" : $"{(char)(s[0] ^ key)}{Recursive(s.Substring(1), key)}"; }

    public static string Flattened(string s, int key) {
        char[] chars = null;
        for (int state = 3, i = 0; ;)
            switch ((uint)(state * 7) % 5) {
                case 1: chars = s.ToCharArray(); state = 1; break;
                case 2: state = i < chars.Length ? 4 : 2; break;
                case 3: chars[i++] ^= (char)key; state = 1; break;
                case 4: return new string(chars);
                default: return null;
            }
    }

    public static string Delegates(string s, int key) {
        Func<int, Func<char, char>> make = k => c => (char)((c | k) - (c & k));
        var text = new StringBuilder();
        s.ToList().ForEach(c => text.Append(make(key)(c)));
        return text.ToString();
    }

    interface IStep<T> { T Apply(T value); }
    abstract class Step : IStep<char> { protected abstract int Key { get; } public char Apply(char c) { return (char)(c ^ Key); } }
    class Mask : Step { public int Bits; protected override int Key { get { return Bits; } } }
    public static string Virtual(string s, int key) {
        IStep<char> step = new Mask { Bits = key };
        return new string(s.Select(step.Apply).ToArray());
    }

    public static string Exceptions(string s, int key) {
        var text = new StringBuilder();
        int mask = 0;
        try { try { mask = 1 / mask; } finally { mask = key; } } catch (FormatException) { mask = 0; } catch (DivideByZeroException) when (mask == key) { }
        try { for (int i = 0; ; i++) text.Append((char)(s[i] ^ mask)); } catch (IndexOutOfRangeException) { }
        return text.ToString();
    }

    public static string Guarded(string s, int key) {
        if (System.Diagnostics.Debugger.IsAttached || Environment.ProcessorCount < 2) Environment.Exit(0);
        if (Assembly.GetCallingAssembly() != Assembly.GetExecutingAssembly()) return null;
        var text = new StringBuilder();
        foreach (char c in s) { System.Threading.Thread.Sleep(1); if (DateTime.Now.Year < 2000) return ""; text.Append((char)(c ^ key)); }
        return text.ToString();
    }

    public static unsafe string InPlace(string s, int key) {
        string copy = string.Copy(s);
        fixed (char* p = copy) for (int i = 0; i < s.Length; i++) p[i] ^= (char)key;
        return copy;
    }

    public static string Query(string s, int key) {
        return string.Concat(from i in Enumerable.Range(0, s.Length) let c = s[i] ^ key where c != 0 select char.ConvertFromUtf32(c));
    }
}
