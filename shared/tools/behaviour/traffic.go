package behaviour

import (
	"net"
	"net/http"
	"net/netip"
	"slices"
	"strconv"
	"strings"

	"tribunal/shared/detect"
	"tribunal/shared/formats/sandboxreport"
	"tribunal/shared/ioc"
	"tribunal/shared/text/printable"
)

const (
	// What marks a name as carrying data, and a run as trying generated names.
	longLabel       = 40
	minLongNames    = 3
	minMissingNames = 15
)

// Traffic is the network activity of a report or a capture, with repeats merged.
type Traffic struct {
	Lookups     []*Lookup     `json:"dns"`
	Requests    []*Request    `json:"http"`
	Connections []*Connection `json:"connections"`

	rows map[[4]string]*Activity
}

// Activity is what every row of Traffic has.
type Activity struct {
	Count  int                  `json:"count"`
	Origin sandboxreport.Origin `json:"origin"`
	Where  string               `json:"where"`
	// Noise says why the row is probably not the sample's doing.
	Noise string `json:"noise,omitempty"`
}

// Lookup is a name that was resolved.
type Lookup struct {
	Name    string   `json:"name"`
	Answers []string `json:"answers,omitempty"`
	Missing bool     `json:"no_such_name,omitempty"`
	Activity
}

// Request is an HTTP request.
type Request struct {
	Method      string `json:"method,omitempty"`
	URL         string `json:"url"`
	Host        string `json:"host"`
	UserAgent   string `json:"user_agent,omitempty"`
	Status      string `json:"status,omitempty"`
	ContentType string `json:"content_type,omitempty"`
	Activity

	// address is the server's, when a capture shows it.
	address string
}

// Connection is a port of a server that was contacted. Host is an address, unless only a name is known.
type Connection struct {
	Host     string `json:"host"`
	Port     int    `json:"port,omitempty"`
	Protocol string `json:"protocol,omitempty"`
	Name     string `json:"name,omitempty"`
	JA3      string `json:"ja3,omitempty"`
	JA4      string `json:"ja4,omitempty"`
	Activity
}

// isNew counts a row, and reports whether it is the first with its key. A repeat that is the sample's makes the row the sample's.
func (t *Traffic) isNew(key [4]string, row *Activity) bool {
	known := t.rows[key]
	if known == nil {
		if t.rows == nil {
			t.rows = map[[4]string]*Activity{}
		}
		row.Count, t.rows[key] = 1, row
		return true
	}
	if known.Count++; known.Origin != sandboxreport.Sample && row.Origin != sandboxreport.Unattributed {
		known.Origin, known.Where = row.Origin, row.Where
	}
	return false
}

func (t *Traffic) lookup(l Lookup) {
	if l.Name = cell(plainHost(l.Name)); t.isNew([4]string{"dns", l.Name, strings.Join(l.Answers, ";")}, &l.Activity) {
		t.Lookups = append(t.Lookups, &l)
	}
}

func (t *Traffic) request(r Request) {
	r.URL, r.Host, r.UserAgent, r.ContentType = cell(r.URL), cell(plainHost(r.Host)), cell(r.UserAgent), cell(r.ContentType)
	if t.isNew([4]string{r.Method, r.URL, r.UserAgent, r.address}, &r.Activity) {
		t.Requests = append(t.Requests, &r)
	}
}

func (t *Traffic) connection(c Connection) {
	if c.Host, c.Name = cell(plainHost(c.Host)), cell(plainHost(c.Name)); t.isNew([4]string{c.Protocol + strconv.Itoa(c.Port), c.Host, c.Name, c.JA3}, &c.Activity) {
		t.Connections = append(t.Connections, &c)
	}
}

func plainHost(host string) string {
	if address, err := netip.ParseAddr(host); err == nil {
		return address.Unmap().WithZone("").String()
	}
	return strings.ToLower(strings.TrimSuffix(host, "."))
}

func hostIndicator(host string) ioc.Indicator {
	address, err := netip.ParseAddr(host)
	switch {
	case err != nil:
		return ioc.Indicator{Type: ioc.Domain, Value: host}
	case address.Is4():
		return ioc.Indicator{Type: ioc.IPv4, Value: host}
	}
	return ioc.Indicator{Type: ioc.IPv6, Value: host}
}

func isName(host string) bool { return hostIndicator(host).Type == ioc.Domain }

// report marks the noise, fills in the facts, and cuts the lists. It returns the hosts that are not noise.
func (t *Traffic) report(f *findings) []string {
	noise := t.judge()
	var hosts []string
	listed := map[string]bool{}
	sight := func(host string, row Activity) {
		if listed[host] || host == "" {
			return
		}
		if listed[host] = true; noise[host] == "" {
			hosts = append(hosts, host)
			f.trait("network.contact", row.Where, host)
		}
		f.indicator(hostIndicator(host).Type, host, row.Where, noise[host])
	}
	revocations := 0
	for _, r := range t.Requests {
		if noise[r.Host] == ioc.CertificateEndpoint && !listed[r.Host] && revocations < maxTraitValues {
			revocations++
			f.Traits = append(f.Traits, detect.Trait{ID: "network.revocation_address", Values: []string{r.Host, printable.Clip(r.URL, maxTraitBytes)}, Where: r.Where})
		}
		f.indicator(ioc.URL, r.URL, r.Where, r.Noise)
		if sight(r.Host, r.Activity); r.Noise == "" {
			r.traits(f)
		}
	}
	var long []string
	missing := map[string]bool{}
	for _, l := range t.Lookups {
		if sight(l.Name, l.Activity); l.Noise != "" {
			continue
		}
		if label, _, _ := strings.Cut(l.Name, "."); len(label) >= longLabel {
			long = append(long, l.Name)
		} else if l.Missing && !missing[l.Name] {
			if missing[l.Name] = true; len(missing) >= minMissingNames {
				f.trait("network.many_missing_names", l.Where, l.Name)
			}
		}
	}
	if len(long) >= minLongNames {
		f.trait("network.long_names", "", long...)
	}
	for _, c := range t.Connections {
		sight(c.Name, c.Activity)
		if sight(c.Host, c.Activity); c.Noise == "" && c.Protocol != "udp" && c.Port > 0 && !slices.Contains([]int{53, 80, 443, 853, 8080, 8443}, c.Port) {
			f.trait(c.portTrait(), c.Where, net.JoinHostPort(c.Host, strconv.Itoa(c.Port)))
		}
	}
	t.Lookups, t.Requests, t.Connections = shownRows(f, "names", t.Lookups), shownRows(f, "requests", t.Requests), shownRows(f, "connections", t.Connections)
	return hosts
}

func (a *Activity) noisy() bool { return a.Noise != "" }

func shownRows[Row interface{ noisy() bool }](f *findings, what string, rows []Row) []Row {
	signal := slices.DeleteFunc(slices.Clone(rows), Row.noisy)
	return shown(f, what, append(signal, slices.DeleteFunc(rows, func(r Row) bool { return !r.noisy() })...))
}

func (r *Request) traits(f *findings) {
	f.trait("network.http", r.Where, r.URL)
	if agent := (ioc.Indicator{Type: ioc.UserAgent, Value: r.UserAgent}); ioc.Infrastructure(agent) == "" {
		f.sight(ioc.Sighting{Indicator: agent, Where: r.Where, Role: ioc.Marker, Basis: ioc.Observed})
	}
	if r.Method == http.MethodPost || r.Method == http.MethodPut {
		f.trait("network.http_upload", r.Where, r.URL)
	}
	if !isName(r.Host) {
		f.trait("network.http_to_address", r.Where, r.URL)
	}
	path, _, _ := strings.Cut(strings.ToLower(r.URL), "?")
	name := path[strings.LastIndexByte(path, '/')+1:]
	isCode := slices.ContainsFunc(codeExtensions, func(extension string) bool { return extension != ".js" && strings.HasSuffix(name, extension) })
	if isCode && strings.Count(path, "/") > 2 || strings.Contains(r.ContentType, "x-msdownload") || strings.Contains(r.ContentType, "x-dosexec") {
		f.trait("network.code_download", r.Where, r.URL)
	}
}

func (c *Connection) portTrait() string {
	if slices.Contains([]int{25, 465, 587}, c.Port) {
		return "network.mail_port"
	}
	return "network.unusual_port"
}
