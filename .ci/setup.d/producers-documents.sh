# The programs that write the documents and QR codes of e2e/producers/documents, and zbar as the baseline for their timing.
apt_install libgsf-bin qrencode zbar-tools
venv_install document-producers python-docx==1.2.0 python-pptx==1.0.2 openpyxl==3.1.5 xlsxwriter==3.3.8 xlwt==1.3.0 odfpy==1.4.1 \
	reportlab==5.2.0 segno==1.6.6 qrcode==8.3.1 pillow==13.0.0 msoffcrypto-tool==6.1.0 olefile==0.47
export TRIBUNAL_DOCUMENTS_PYTHON="$TRIBUNAL_CI_CACHE/document-producers/bin/python"

# Only Office compiles VBA. XlsxWriter's sources have projects that it wrote, for 32 and for 64 bits.
export TRIBUNAL_VBA_PROJECTS="$TRIBUNAL_CI_CACHE/vba-projects"
if [ ! -f "$TRIBUNAL_VBA_PROJECTS/vbaProject.bin" ]; then
	"$TRIBUNAL_DOCUMENTS_PYTHON" -m pip download --quiet --disable-pip-version-check --no-deps --no-binary xlsxwriter \
		--dest "$TRIBUNAL_VBA_PROJECTS" xlsxwriter==3.3.8
	tar -xzf "$TRIBUNAL_VBA_PROJECTS"/*.tar.gz -C "$TRIBUNAL_VBA_PROJECTS" --strip-components=2 --wildcards '*/examples/vbaProject*.bin'
fi
