package behaviour

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"os"
	"slices"
	"strconv"
	"strings"

	"tribunal/shared/formats/pcap"
	"tribunal/shared/formats/sandboxreport"
	"tribunal/shared/text/plural"
	"tribunal/shared/tools"
)

// CaptureSummary is the output of pcap_summary.
type CaptureSummary struct {
	findings
	Format   string  `json:"format"`
	Packets  int     `json:"packets"`
	Duration float64 `json:"duration_seconds"`
	// Conversations counts those of "tcp" and of "udp".
	Conversations map[string]int `json:"conversations"`
	Beacons       []Beacon       `json:"beacons"`
	Traffic
}

// Beacon is a destination that was contacted at steady intervals.
type Beacon struct {
	// Destination is a URL without its query, a name that was looked up, or an address and port.
	Destination string `json:"destination"`
	pcap.Rhythm
	Noise string `json:"noise,omitempty"`
}

func capture(file *tools.File) (*pcap.Capture, error) {
	return tools.Memo(file, "behaviour-capture", func() (*pcap.Capture, error) {
		if file.Pcap == "" {
			return nil, tools.NotApplicable("the run has no capture")
		}
		source, err := os.Open(file.Pcap)
		if err != nil {
			return nil, fmt.Errorf("opening the capture: %w", err)
		}
		defer source.Close()
		return pcap.Read(source)
	})
}

func pcapTool() tools.Tool {
	return tools.New(tools.Spec{
		Name: "pcap_summary", Version: "3", Needs: []tools.Source{tools.Pcap},
		Description: "The capture's DNS, HTTP, connections, TLS names and fingerprints, and beacon intervals. It does not say which process sent what.",
	}, summarise)
}

func summarise(_ context.Context, file *tools.File, _ tools.NoArgs) (*CaptureSummary, error) {
	c, err := capture(file)
	if err != nil {
		return nil, err
	}
	out := &CaptureSummary{
		Format: c.Format, Packets: c.Packets, Duration: c.Duration, Conversations: map[string]int{"tcp": 0, "udp": 0},
	}
	out.Anomalies = slices.Clone(c.Anomalies)
	out.Miss(c.Unseen...)
	out.read(c)
	out.Summary = fmt.Sprintf("%s over %.0f s: %d TCP and %d UDP conversations, %s and %s.", plural.Count(c.Packets, "packet"), c.Duration,
		out.Conversations["tcp"], out.Conversations["udp"], plural.Count(len(c.Lookups), "DNS look-up"), plural.Count(len(c.Requests), "HTTP request"))
	out.findBeacons(c, out.judge())
	out.Summary += describeHosts(out.report(&out.findings))
	return out, nil
}

func requestHost(r *pcap.Request) string {
	if parsed, err := url.Parse(r.URL()); err == nil && parsed.Hostname() != "" {
		return plainHost(parsed.Hostname())
	}
	return plainHost(cmp.Or((&url.URL{Host: r.Host}).Hostname(), r.Server.Addr().String()))
}

func (out *CaptureSummary) read(c *pcap.Capture) {
	at := func(seconds float64) Activity {
		return Activity{Origin: sandboxreport.Unattributed, Where: fmt.Sprintf("capture at %.1f s", seconds)}
	}
	for _, l := range c.Lookups {
		out.lookup(Lookup{Name: l.Name, Answers: l.Answers, Missing: l.Missing, Activity: at(l.Time)})
	}
	for _, r := range c.Requests {
		out.request(Request{
			Method: r.Method, URL: r.URL(), Host: requestHost(r), UserAgent: r.UserAgent, Status: r.Status,
			ContentType: r.ContentType, Activity: at(r.Time), address: r.Server.Addr().String(),
		})
	}
	for _, conversation := range c.Conversations {
		out.Conversations[conversation.Protocol]++
		found := Connection{
			Host: conversation.Server.Addr().String(), Port: int(conversation.Server.Port()),
			Protocol: conversation.Protocol, Activity: at(conversation.Start),
		}
		if hello := conversation.TLS; hello != nil {
			found.Name, found.JA3, found.JA4 = hello.ServerName, hello.JA3, hello.JA4
		}
		out.connection(found)
	}
}

// findBeacons looks for a rhythm in the requests for each URL, then in each server's connections or the messages inside them,
// then in each name's look-ups.
func (out *CaptureSummary) findBeacons(c *pcap.Capture, noise verdicts) {
	type series struct{ trait, destination, host, server string }
	var order []series
	times := map[series][]float64{}
	add := func(s series, seconds float64) {
		if times[s] == nil {
			order = append(order, s)
		}
		times[s] = append(times[s], seconds)
	}
	for _, r := range c.Requests {
		address, _, _ := strings.Cut(r.URL(), "?")
		add(series{"network.http_beacon", cell(address), requestHost(r), r.Server.String()}, r.Time)
	}
	for _, conversation := range c.Conversations {
		s := series{"network.beacon", conversation.Server.String(), conversation.Server.Addr().String(), conversation.Server.String()}
		if hello := conversation.TLS; hello != nil && hello.ServerName != "" {
			s.host = plainHost(hello.ServerName)
			s.destination = cell(s.host) + ":" + strconv.Itoa(int(conversation.Server.Port()))
		}
		if _, heartbeat := pcap.FindRhythm(conversation.Bursts); heartbeat && conversation.Application != "dns" {
			for _, seconds := range conversation.Bursts {
				add(s, seconds)
			}
		} else if conversation.Application != "dns" {
			add(s, conversation.Start)
		}
	}
	for _, l := range c.Lookups {
		add(series{"network.dns_beacon", l.Name, plainHost(l.Name), plainHost(l.Name)}, l.Time)
	}
	explained := map[string]bool{}
	for _, s := range order {
		rhythm, steady := pcap.FindRhythm(times[s])
		if !steady || explained[s.server] && s.trait != "network.http_beacon" {
			continue
		}
		explained[s.server], explained[s.host] = true, true
		out.Beacons = append(out.Beacons, Beacon{s.destination, rhythm, noise[s.host]})
		if noise[s.host] == "" {
			out.trait(s.trait, fmt.Sprintf("%d times, every %g s", rhythm.Contacts, rhythm.Interval), s.destination)
		}
	}
	out.Beacons = shown(&out.findings, "beacons", out.Beacons)
}
