using System;
using System.Text;

class Program
{
    static class Pool {
        static byte[] b = { 9,44,130,7,194,223,220,217,221,149,131,130,199,219,193,204,214,203,193,139,213,201,223,150,211,222,206,214,215,193,159,194,215,208,209,154,239,229,236 };
        static Pool() { for (int i = 4; i < b.Length; i++) b[i] = (byte)(b[i] ^ (i - 4) ^ 170); }
        public static string A => Encoding.UTF8.GetString(b, 4, b.Length - 4);
    }
    static void Main()
    {
        Console.WriteLine(Pool.A);
    }
}
