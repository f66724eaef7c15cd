using System;

class Program
{
    static string a(string s, int k) { char[] c = s.ToCharArray(); int n = c.Length; while (--n >= 0) c[n] = (char)(c[n] ^ (k + n)); return string.Intern(new string(c)); }
    static void Main()
    {
        Console.WriteLine(a("\u4e49\u4e56\u4e57\u4e54\u4e56\u4e1c\u4e08\u4e07\u4e4c\u4e52\u4e4a\u4e41\u4e5d\u4e42\u4e4a\u4e1e\u4e5e\u4e40\u4e54\u4e1b\u4e58\u4e57\u4e45\u4e53\u4e5c\u4e48\u4e14\u4e51\u4e5c\u4e5d\u4e5a\u4e6f\u4e24\u4e2c\u4e27", 20001));
    }
}
