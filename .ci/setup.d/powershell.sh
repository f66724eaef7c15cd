# shellcheck shell=bash
# PowerShell is the independent check of its interpreter. Its .NET is kept off the PATH of other tests.
powershell_folder="$TRIBUNAL_CI_CACHE/powershell"
if [ ! -x "$powershell_folder/launchers/pwsh" ]; then
	micromamba create --yes --quiet --prefix "$powershell_folder" --channel conda-forge powershell=7
	mkdir -p "$powershell_folder/launchers"
	printf '#!/bin/sh\nDOTNET_ROOT="%s/lib/dotnet" exec "%s/bin/pwsh" "$@"\n' "$powershell_folder" "$powershell_folder" >"$powershell_folder/launchers/pwsh"
	chmod +x "$powershell_folder/launchers/pwsh"
fi
export PATH="$PATH:$powershell_folder/launchers"
