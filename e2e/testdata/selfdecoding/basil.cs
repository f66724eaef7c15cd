using System;
using System.IO;
using System.Text;
using System.Security.Cryptography;

class Program
{
    static string Open(string s) {
        var k = new Rfc2898DeriveBytes("pepper", Encoding.ASCII.GetBytes("saltsalt"), 1000);
        using (var a = new RijndaelManaged()) {
            a.Key = k.GetBytes(32); a.IV = k.GetBytes(16);
            using (var r = new StreamReader(new CryptoStream(new MemoryStream(Convert.FromBase64String(s)), a.CreateDecryptor(), CryptoStreamMode.Read))) return r.ReadToEnd();
        }
    }
    static void Main()
    {
        Console.WriteLine(Open("5/qc+Wjg0Y8O/eSud4MKlwpYz7T9P+KixuTzy5yd1hlMjMgIWtcA0/46WpTp7AMU"));
    }
}
