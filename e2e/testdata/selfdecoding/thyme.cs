using System;
using System.Text;

class Program
{
    abstract class Step { public abstract int Do(int v); }
    class Sub : Step { public override int Do(int v) { return (v - 71) & 255; } }
    class Ror : Step { public override int Do(int v) { return (v >> 3 | v << 5) & 255; } }
    static void Main()
    {
        Step[] all = { new Sub(), new Ror() };
        byte[] d = { 138,234,234,202,226,24,192,192,114,10,82,178,202,170,114,184,194,218,130,192,178,82,218,162,114,218,192,234,138,18,178,114,192,114,186,106 };
        foreach (var s in all) d = Array.ConvertAll(d, v => (byte)s.Do(v));
        Console.WriteLine(Encoding.ASCII.GetString(d));
    }
}
