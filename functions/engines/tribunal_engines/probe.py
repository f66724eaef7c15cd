"""Loads the tools that are named as arguments, and prints the versions behind them."""

import platform
import sys
from importlib.metadata import version

from .server import TOOLS

if __name__ == "__main__":
    tools = [TOOLS[name] for name in sys.argv[1:]]
    for tool in tools:
        tool.load()
    packages = [f"{tool.package} {version(tool.package)}" for tool in tools if tool.package]
    print(*packages, f"Python {platform.python_version()}", sep=", ")
