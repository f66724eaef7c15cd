using System;
using System.IO;
using System.IO.Compression;
using System.Text;

class Program
{
    static byte[] Z = { 108,143,142,142,143,17,117,112,232,10,239,107,138,111,238,114,108,136,237,112,104,234,139,109,233,138,117,232,105,111,139,236,114,232,106,236,166,167 };
    static void Main()
    {
        for (int i = 0; i < Z.Length; i++) Z[i] ^= 0xA7;
        var o = new MemoryStream();
        using (var d = new DeflateStream(new MemoryStream(Z), CompressionMode.Decompress)) d.CopyTo(o);
        Console.WriteLine(Encoding.ASCII.GetString(o.ToArray()));
    }
}
