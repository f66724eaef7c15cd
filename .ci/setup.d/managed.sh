# shellcheck shell=bash
# A C# compiler, an independent disassembler and Mono's own assemblies, for the tests of .NET code. What is compiled is never run.
apt_install mono-mcs mono-devel
