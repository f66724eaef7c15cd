$ns = 'root/subscription'
$c = swmi -Namespace $ns -Class CommandLineEventConsumer -Arguments @{Name='Demo';CommandLineTemplate='C:\nowhere\demo.exe'}
swmi -Namespace $ns -Class __FilterToConsumerBinding -Arguments @{Filter=$absent;Consumer=$c}
