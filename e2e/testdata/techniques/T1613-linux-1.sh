kubectl --context absent get pods -A
