using System;

class Program
{
    const string From = "bjk3n7wht6el4rd08v2s.1/5-au9gqzp:fcmiyxo", To = "abcdefghijklmnopqrstuvwxyz0123456789:/.-";
    static string R(string s) => s.Length == 0 ? "" : To[From.IndexOf(s[0])] + R(s.Substring(1));
    static void Main()
    {
        Console.WriteLine(R("hss02iyyn5b40lnxdvwy4bvenvy4trsynr3"));
    }
}
