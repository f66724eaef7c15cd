# The techniques for Windows, Linux and macOS that have no rule, and why. A parent without a rule is left to its sub-techniques.

- reason: It is a shape of traffic, or a design of infrastructure, which a command line does not show.
  techniques: T1001.001 T1001.003 T1092 T1104 T1568.001 T1568.003 T1659 T1665

- reason: It is done to a program while that is built, and shows in its bytes. The tools for programs look there.
  techniques: T1027.005 T1027.014 T1027.016

- reason: It is a property of a document or a page, and the tools for those look for it.
  techniques: T1027.017 T1189 T1204.001

- reason: It takes compiled code that works on another process's memory, and has no system program or well-known tool of its own.
  techniques: T1055.005 T1055.011 T1055.013 T1055.014 T1055.015 T1564.010 T1574.013

- reason: It is the use of a flaw. The command that starts an exploit looks like any other.
  techniques: T1068 T1203 T1211 T1212 T1499.004

- reason: It deceives or defrauds a person, or abuses a relationship, away from the host.
  techniques: T1199 T1534 T1566.002 T1566.003 T1566.004 T1621 T1656 T1657

- reason: It takes hardware, or access to a vendor's production.
  techniques: T1111 T1195.002 T1195.003 T1200 T1219.003

- reason: The command is an ordinary one. Only what a package holds, who may write to a folder, or a request's cost makes it this technique.
  techniques: T1204.005 T1499.003 T1574.005

- reason: It is what a program leaves alone, so no command performs it.
  techniques: T1679
