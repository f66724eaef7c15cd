using System;
using System.Text;

class Program
{
    static byte[] X(byte[] d, string k) {
        var s = new int[256]; int i, j = 0, t;
        for (i = 0; i < 256; i++) s[i] = i;
        for (i = 0; i < 256; i++) { j = (j + s[i] + k[i % k.Length]) & 255; t = s[i]; s[i] = s[j]; s[j] = t; }
        i = j = 0;
        for (int n = 0; n < d.Length; n++) { i = (i + 1) & 255; j = (j + s[i]) & 255; t = s[i]; s[i] = s[j]; s[j] = t; d[n] ^= (byte)s[(s[i] + s[j]) & 255]; }
        return d;
    }
    static void Main()
    {
        var r = System.Net.WebRequest.Create(Encoding.ASCII.GetString(X(new byte[] { 31,79,70,134,128,34,250,224,113,229,10,142,232,38,165,176,187,53,207,214,4,9,231,99,100,45,74,63,157,115,144,230,130,127,43 }, "seed9")));
        Console.WriteLine(r.RequestUri);
    }
}
