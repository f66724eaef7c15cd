package export

import (
	"slices"
	"strings"

	"tribunal/shared/answer/verdict"
	"tribunal/shared/ioc"
	"tribunal/shared/report/finished"
	"tribunal/shared/report/stix"
)

// sigmaRule holds the tests of one log source. Any of them raises it.
type sigmaRule struct {
	ID, Name, Category, Product, Level, Marking string
	Tests                                       []sigmaTest
}

type sigmaTest struct{ Field, Value string }

func sigmaRules(d finished.Run) []sigmaRule {
	var rules []sigmaRule
	for _, indicator := range d.Verdict.Indicators {
		category, product, test := sigmaTestOf(indicator.Indicator)
		if category == "" {
			continue
		}
		name, level := category, "medium"
		if isWeakAlone(indicator.Indicator) {
			name, level = category+"-hunting", "low"
		} else if d.Verdict.Name() == verdict.Malware {
			level = "high"
		}
		i := slices.IndexFunc(rules, func(rule sigmaRule) bool { return rule.Name == name })
		if i < 0 {
			i, rules = len(rules), append(rules, sigmaRule{
				ID: stix.UUID("sigma", d.Summary.RunID, name), Name: name, Category: category, Product: product, Level: level,
				Marking: strings.NewReplacer(":", ".", "+", "-").Replace(strings.ToLower(d.Marking())),
			})
		}
		if rules[i].Product != product {
			rules[i].Product = ""
		}
		// A backslash, an asterisk and a question mark are Sigma's own.
		test.Value = strings.NewReplacer(`\`, `\\`, `*`, `\*`, `?`, `\?`).Replace(test.Value)
		rules[i].Tests = append(rules[i].Tests, test)
	}
	return rules
}

// isWeakAlone reports a value that harmless activity may well have too: a file's name with no folder, or a path on any host.
func isWeakAlone(indicator ioc.Indicator) bool {
	isBareName := indicator.Type == ioc.FilePath && !strings.ContainsAny(strings.TrimLeft(pathOnAnyMachine(indicator.Value), `\/.`), `\/`)
	return isBareName || indicator.Type == ioc.URIPath
}

// sigmaTestOf returns no category for what no common log source records, nor for a port, which alone says too little.
func sigmaTestOf(indicator ioc.Indicator) (category, product string, test sigmaTest) {
	value := indicator.Value
	switch indicator.Type {
	case ioc.Domain:
		return "dns", "", sigmaTest{"query", value}
	case ioc.URL:
		_, rest, _ := strings.Cut(value, "://")
		if rest == "" {
			rest = value
		}
		return "proxy", "", sigmaTest{"c-uri|contains", rest}
	case ioc.URIPath:
		return "proxy", "", sigmaTest{"c-uri|contains", value}
	case ioc.UserAgent:
		return "proxy", "", sigmaTest{"c-useragent", value}
	case ioc.IPv4, ioc.IPv6:
		return "firewall", "", sigmaTest{"dst_ip", value}
	case ioc.MD5, ioc.SHA1, ioc.SHA256:
		return "process_creation", "windows", sigmaTest{"Hashes|contains", strings.ToUpper(indicator.Type + "=" + value)}
	case ioc.RegistryKey:
		// Logs name the hive otherwise, and a user's by an id.
		if hive, rest, found := strings.Cut(stix.FullHive(value), `\`); found && rest != "" && strings.HasPrefix(strings.ToUpper(hive), "HKEY_") {
			value = `\` + rest
		}
		return "registry_event", "windows", sigmaTest{"TargetObject|contains", value}
	case ioc.FilePath:
		if strings.Contains(value, `\`) {
			product = "windows"
		}
		if tail := pathOnAnyMachine(value); strings.HasSuffix(tail, `\`) || strings.HasSuffix(tail, "/") {
			return "file_event", product, sigmaTest{"TargetFilename|contains", tail}
		}
		return "file_event", product, sigmaTest{"TargetFilename|endswith", pathOnAnyMachine(value)}
	}
	return "", "", sigmaTest{}
}

// pathOnAnyMachine drops a leading variable or user's profile, which logs show expanded or under another name.
func pathOnAnyMachine(path string) string {
	parts := strings.Split(strings.ReplaceAll(path, "/", `\`), `\`)
	skip := 0
	switch first := parts[0]; {
	case first == "~" || strings.HasPrefix(first, "%") || strings.HasPrefix(first, "$"):
		skip = 1
	case len(parts) > 3 && (strings.EqualFold(parts[1], "Users") || parts[1] == "home") && !strings.EqualFold(parts[2], "Public"):
		skip = 3
	}
	if tail := path[len(strings.Join(parts[:skip], `\`)):]; len(tail) > 1 {
		return tail
	}
	return path
}
