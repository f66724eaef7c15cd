# The programs that write the signed and uuencoded mail which the reader is tested on.
apt_install openssl sharutils
