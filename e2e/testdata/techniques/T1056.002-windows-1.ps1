$c = $host.UI.PromptForCredential('Session expired','Enter your password again','nouser','')
$null = $c.GetNetworkCredential()
