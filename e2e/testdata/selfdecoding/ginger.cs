using System;

class Program
{
    struct G { public uint X; public byte Next() { X ^= X << 13; X ^= X >> 17; X ^= X << 5; return (byte)X; } }
    static void Main()
    {
        var g = new G { X = 2463534242u }; string h = "0b0ed40e92d0dd12a2410c60d61473ae6a605d8823bfed13f9024c676288af405312c84cd8", o = "";
        for (int i = 0; i < h.Length; i += 2) o += (char)(Convert.ToByte(h.Substring(i, 2), 16) ^ g.Next());
        Console.WriteLine(o);
    }
}
