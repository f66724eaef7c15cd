net group "Domain Admins" /dom
