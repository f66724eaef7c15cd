package behaviour

import (
	"cmp"
	"context"
	"fmt"
	"strconv"
	"strings"

	"tribunal/shared/formats/sandboxreport"
	"tribunal/shared/ioc"
	"tribunal/shared/text/plural"
	"tribunal/shared/text/printable"
	"tribunal/shared/tools"
)

// Network is the output of sandbox_network.
type Network struct {
	findings
	Traffic
}

func networkTool() tools.Tool {
	return reportTool(tools.Spec{
		Name: "sandbox_network", Version: "3",
		Description: "DNS look-ups, HTTP requests and connections in the sandbox report. Certificate checks and the system's own are marked as noise.",
	}, readNetwork)
}

func readNetwork(_ context.Context, _ *tools.File, r *sandboxreport.Report, _ tools.NoArgs) (*Network, error) {
	out := &Network{}
	for _, event := range r.Events {
		out.read(event)
	}
	out.claimNamed(r)
	out.attribute(r)
	counts := fmt.Sprintf("%s, %s and %s.", plural.Count(len(out.Lookups), "look-up"),
		plural.Count(len(out.Requests), "HTTP request"), plural.Count(len(out.Connections), "connection"))
	hosts := out.report(&out.findings)
	out.Summary = counts + describeHosts(hosts)
	if !r.Recorded[sandboxreport.SectionNetwork] && len(out.rows) == 0 {
		out.Summary = notRecorded("network connections")
	}
	return out, nil
}

func describeHosts(hosts []string) string {
	if len(hosts) == 0 {
		return " No host remains once noise is set aside."
	}
	return fmt.Sprintf(" With noise set aside, %s: %s.", plural.Count(len(hosts), "host"), printable.Clip(strings.Join(hosts[:min(len(hosts), 20)], ", "), 160))
}

func (out *Network) read(event sandboxreport.Event) {
	row := func() Activity { return Activity{Origin: event.Origin, Where: place(event.Process)} }
	switch event.Kind {
	case sandboxreport.DNSQuery:
		found := Lookup{Name: event.Get("QueryName"), Missing: event.Get("QueryStatus") == "9003", Activity: row()}
		for answer := range strings.SplitSeq(cell(event.Get("QueryResults")), ";") {
			// Sysmon writes an alias as "type:  5 name", and no answer as "-".
			if answer = answer[strings.LastIndexByte(answer, ' ')+1:]; answer != "" && answer != "-" {
				found.Answers = append(found.Answers, plainHost(answer))
			}
		}
		out.lookup(found)
	case sandboxreport.HTTPRequest:
		out.request(Request{
			Method: cell(event.Get("cs-method")), URL: event.Get("c-uri"), Host: event.Get("cs-host"), UserAgent: event.Get("c-useragent"),
			Status: cell(event.Get("sc-status")), ContentType: event.Get("content-type"), Activity: row(),
		})
	case sandboxreport.NetworkConnection:
		name := strings.Trim(event.Get("DestinationHostname"), "-")
		found := Connection{Host: cmp.Or(event.Get("DestinationIp"), name), Protocol: cell(event.Get("Protocol")), JA3: cell(event.Get("JA3")), Activity: row()}
		found.Port, _ = strconv.Atoi(event.Get("DestinationPort"))
		// Sysmon's name is a reverse look-up of the address, not what the process asked for.
		if found.Host != name && event.Get("EventID") == "" {
			found.Name = name
		}
		if strings.EqualFold(event.Get("Initiated"), "false") {
			found.Host, found.Where = event.Get("SourceIp"), "inbound to "+found.Where
		}
		out.connection(found)
	}
}

// claimNamed gives the sample the hosts that its command lines name: a service such as BITS may contact them for it.
func (out *Network) claimNamed(r *sandboxreport.Report) {
	named := map[string]bool{}
	for _, event := range r.Events {
		if line := event.Get("CommandLine"); !event.Origin.Apart() && strings.Contains(line, "://") {
			for _, found := range ioc.Find(line) {
				named[ioc.Host(found.Indicator)] = true
			}
		}
	}
	for _, l := range out.Lookups {
		if named[l.Name] {
			l.Origin = sandboxreport.Sample
			for _, answer := range l.Answers {
				named[answer] = true
			}
		}
	}
	for _, c := range out.Connections {
		if c.Host != "" && named[c.Host] {
			c.Origin = sandboxreport.Sample
		}
	}
}

// attribute gives what was read from packets to the process that is known to have contacted the same host.
func (out *Network) attribute(r *sandboxreport.Report) {
	owners := map[string]Activity{}
	claim := func(host string, row Activity) {
		if row.Origin != sandboxreport.Unattributed && owners[host].Origin != sandboxreport.Sample && host != "" {
			owners[host] = row
		}
	}
	adopt := func(row *Activity, hosts ...string) {
		for _, host := range hosts {
			if owner, known := owners[host]; known && row.Origin == sandboxreport.Unattributed {
				row.Origin, row.Where = owner.Origin, owner.Where
			}
		}
	}
	sampleConnects, resolved := false, map[string]bool{}
	for _, c := range out.Connections {
		claim(c.Host, c.Activity)
		sampleConnects = sampleConnects || c.Origin == sandboxreport.Sample && !isName(c.Host)
	}
	for _, l := range out.Lookups {
		claim(l.Name, l.Activity)
	}
	for _, l := range out.Lookups {
		adopt(&l.Activity, l.Name)
		for _, answer := range l.Answers {
			claim(answer, l.Activity)
			resolved[answer] = true
		}
	}
	for _, request := range out.Requests {
		adopt(&request.Activity, request.Host)
		resolved[request.Host] = true
	}
	for _, c := range out.Connections {
		// When the calls show the sample's connections, a nameless one on a web port that they lack is background traffic.
		adopt(&c.Activity, c.Host)
		if c.Origin == sandboxreport.Unattributed && sampleConnects && r.CallCount > 0 && !resolved[c.Host] && (c.Port == 80 || c.Port == 443) {
			c.Noise = noiseNoProcess
		}
	}
}
