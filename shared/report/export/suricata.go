package export

import (
	"fmt"
	"hash/crc32"
	"net/netip"
	"net/url"
	"strings"

	"tribunal/shared/ioc"
	"tribunal/shared/report/finished"
)

// alert is one Suricata rule. Match is its keywords, with their content escaped.
type alert struct {
	Protocol, Source, Address, Port, Kind, Match string
	SID                                          uint32
}

const (
	toServer     = "flow:established,to_server; "
	onceAMinute  = "threshold:type limit, track by_src, count 1, seconds 60;"
	longestMatch = 255
)

// exactly matches a buffer's whole content, and startsWith its start.
func exactly(buffer, value string) string {
	return fmt.Sprintf(`%s; content:"%s"; bsize:%d;`, buffer, suricataContent(value), len(value))
}

func startsWith(buffer, value string) string {
	return fmt.Sprintf(`%s; content:"%s"; startswith;`, buffer, suricataContent(value[:min(len(value), longestMatch)]))
}

func alertsOn(indicator ioc.Indicator, ports []string) []alert {
	value, host := indicator.Value, ioc.Host(indicator)
	named := func(buffer string) string {
		return strings.Replace(exactly(buffer, host), "; bsize", "; nocase; bsize", 1)
	}
	switch indicator.Type {
	case ioc.Domain:
		return []alert{{Protocol: "dns", Match: named("dns.query")}, {Protocol: "tls", Match: toServer + named("tls.sni")}}
	case ioc.IPv4, ioc.IPv6:
		address, err := netip.ParseAddr(host)
		if err != nil {
			return nil
		}
		alerts := []alert{{Protocol: "ip", Address: address.WithZone("").String(), Match: onceAMinute}}
		if len(ports) > 0 {
			alerts = append(alerts, alert{Protocol: "tcp", Address: alerts[0].Address, Port: "[" + strings.Join(ports, ",") + "]", Match: onceAMinute})
		}
		return alerts
	case ioc.URL:
		// Only the URL is published. Its host may be shared, so the host alone raises nothing.
		if link, err := url.Parse(value); err == nil && host != "" && strings.HasPrefix(link.Scheme, "http") {
			return []alert{{Protocol: "http", Match: toServer + exactly("http.host", host) + " " + startsWith("http.uri.raw", link.RequestURI())}}
		}
	case ioc.URIPath:
		return []alert{{Protocol: "http", Match: toServer + startsWith("http.uri.raw", value)}}
	case ioc.UserAgent:
		return []alert{{Protocol: "http", Match: toServer + startsWith("http.user_agent", value)}}
	case ioc.Email:
		return []alert{{Protocol: "tcp", Port: "[25,587]", Match: toServer + `content:"<` + suricataContent(value) + `>"; nocase;`}}
	}
	return nil
}

func suricataAlerts(d finished.Run) []alert {
	var ports []string
	for _, indicator := range d.Verdict.Indicators {
		if indicator.Type == ioc.Port && ioc.Valid(indicator.Indicator) == nil {
			ports = append(ports, indicator.Value)
		}
	}
	var alerts []alert
	for _, indicator := range d.Verdict.Indicators {
		for _, next := range alertsOn(indicator.Indicator, ports) {
			next.Kind, next.Source = indicator.Type, "$HOME_NET"
			// Mail comes in from outside.
			if indicator.ServesAs == ioc.SenderRelay && next.Address != "" {
				next.Source, next.Address = next.Address, "$HOME_NET"
			} else if indicator.Type == ioc.Email {
				next.Source = "any"
			}
			alerts = append(alerts, next)
		}
	}
	// Ids are in the range for local rules, and spread by sample so that several drafts can load together.
	const firstLocal, spread = 1_000_000, 990_000
	for i := range alerts {
		alerts[i].SID = firstLocal + crc32.ChecksumIEEE([]byte(d.Summary.Sample.SHA256))%spread + uint32(i)
	}
	return alerts
}

func suricataContent(text string) string { return escapeBytes(text, `";:\|`, "|%02X|") }
