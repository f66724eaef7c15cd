#!/bin/bash
# Makes an MSI or an RPM of a folder's files. $EXTRA is added to the WiX product, or to the end of the spec file.
set -euo pipefail
format=${1:?usage: package.sh msi|rpm FOLDER OUTPUT}
folder=$2 output=$3
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
if [ "$format" = rpm ]; then
  printf '%s\n' 'Name: rates' 'Version: 1.2' 'Release: 1' 'Summary: Rates' 'License: MIT' 'AutoReqProv: no' '%description' 'Tables of rates.' \
    '%install' "cp -r '$folder' %{buildroot}/opt" '%files' /opt "${EXTRA:-}" >"$work/rates.spec"
  rpmbuild --quiet -bb --define "_topdir $work" --define '__os_install_post %{nil}' --define '_build_id_links none' \
    --define "_binary_payload ${PAYLOAD:-w6.gzdio}" "$work/rates.spec" >/dev/null
  mv "$work"/RPMS/*/*.rpm "$output"
  exit
fi
cd "$work"
ln -s "$folder" files
find files/ -type f | sort | wixl-heat --prefix files/ --directory-ref INSTALLDIR --component-group Files --var var.Source >files.wxs
cat >product.wxs <<XML
<Wix xmlns="http://schemas.microsoft.com/wix/2006/wi">
  <Product Id="*" Name="Rates" Version="1.2.0" Manufacturer="Example" Language="1033" UpgradeCode="6f330b47-2577-43ad-9095-1861ba25889b">
    <Package InstallerVersion="200" Compressed="yes"/>
    <Media Id="1" Cabinet="files.cab" EmbedCab="yes"/>
    <Directory Id="TARGETDIR" Name="SourceDir"><Directory Id="ProgramFilesFolder"><Directory Id="INSTALLDIR" Name="Rates"/></Directory></Directory>
    <Feature Id="All" Level="1"><ComponentGroupRef Id="Files"/></Feature>
    ${EXTRA:-}
  </Product>
</Wix>
XML
wixl -D Source=files -o "$output" product.wxs files.wxs
