tasklist /v /fo csv
