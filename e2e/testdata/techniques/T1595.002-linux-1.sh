nikto -h https://target.example
