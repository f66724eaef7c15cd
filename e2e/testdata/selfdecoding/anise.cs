using System;
using System.Text;

class Program
{
    static string D(string s, string k) { var b = Convert.FromBase64String(s); for (int i = 0; i < b.Length; i++) b[i] ^= (byte)k[i % k.Length]; return Encoding.UTF8.GetString(b); }
    static void Main()
    {
        Console.WriteLine(D("CxgbBhZZQ0ATHQIBHxoATQMdEUoODR0dABFDDhgMEAlAEwsH", "clove"));
    }
}
