using System;
using System.Text;
using System.Collections.Generic;

class Program
{
    static IEnumerable<int> K() { int a = 3, b = 7; while (true) { int c = (a + b) % 256; a = b; b = c; yield return a; } }
    static void Main()
    {
        var e = K().GetEnumerator(); var sb = new StringBuilder();
        foreach (int v in new[] { 111,126,101,107,95,125,92,149,72,159,117,150,127,102,124,13,83,45,252,213,248,238,86,216,178,248,78,141,41,89,237,223,81,216,81,69,59 }) { e.MoveNext(); sb.Append((char)(v ^ e.Current)); }
        Console.WriteLine(sb);
    }
}
