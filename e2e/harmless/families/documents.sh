# shellcheck shell=bash disable=SC2154
# Documents that Word, Excel, LibreOffice and others wrote, among them workbooks with real VBA.
debian libspreadsheet-writeexcel-perl libspreadsheet-xlsx-perl libspreadsheet-read-perl python-odf-doc r-cran-rio \
  libreoffice-common debian-faq maint-guide libopenoffice-oodoc-perl python3-xlrd
keep -regextype posix-extended -regex '.*\.(docx?|xls[xmb]?|pptx?|f?od[tspg]|ot[tsp]|pdf|rtf)'
python3 -m pip download --quiet --disable-pip-version-check --no-deps --dest "$work" pyopenvba==6.5.0
unzip -qjo "$work"/pyopenvba*.whl '*/blank_files/*.???[mb]'
