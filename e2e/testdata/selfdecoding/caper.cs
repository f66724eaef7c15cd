using System;
using System.Text;
using System.Security.Cryptography;

class Program
{
    static readonly string Host = "XBdixAazFiPJM0UFAbG0hRqp0K4YRt6QTa8jIahEKaMEueMXpF4U1Q==";
    static void Main()
    {
        var t = new TripleDESCryptoServiceProvider { Key = MD5.Create().ComputeHash(Encoding.UTF8.GetBytes("brine")), Mode = CipherMode.ECB };
        var b = Convert.FromBase64String(Host);
        Console.WriteLine(Encoding.UTF8.GetString(t.CreateDecryptor().TransformFinalBlock(b, 0, b.Length)));
    }
}
