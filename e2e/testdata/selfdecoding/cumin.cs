using System;
using System.Linq;

class Program
{
    static readonly int[] V = { 1520,1583,1586,1569,1587,1305,1253,1256,1529,1627,1515,1578,1596,1579,1547,1275,1603,1621,1569,1292,1605,1548,1636,1604,1577,1645,1313,1576,1669,1632,1615,1643,1331,1604,1652,1605 };
    static void Main()
    {
        Console.WriteLine(new string(V.Select((v, i) => (char)((v - 1000 - 3 * i) / 5)).ToArray()));
    }
}
