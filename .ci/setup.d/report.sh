# The browser that the report's page is tested in, and the programs that must accept the exports.
apt_install chromium fonts-liberation
venv_install exports stix2-validator==3.3.2 misp-stix==2026.10.12 yara-x==1.23.0 pysigma==2.0.1
export TRIBUNAL_EXPORTS_PYTHON="$TRIBUNAL_CI_CACHE/exports/bin/python"
# A Rust program, whose strings have no terminators.
command -v rustc >/dev/null || apt_install rustc
