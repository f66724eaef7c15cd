auditctl -d always,exit -F path=/nonexistent/tool
