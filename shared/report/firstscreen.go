package report

import (
	"fmt"
	"slices"
	"strings"

	"tribunal/shared/answer/verdict"
	"tribunal/shared/ioc"
)

const maxOnFirstScreen = 6

// Blocklist is the published addresses that the first screen has room for.
type Blocklist struct {
	First []Indicator
	// More counts the other indicators, of any type.
	More int
}

// ToBlock is nil where nothing was found hostile.
func (r *Report) ToBlock() *Blocklist {
	if h := r.Headline; h.Verdict == nil || h.OnlyGaps || h.Name() == verdict.Benign {
		return nil
	}
	addresses := slices.DeleteFunc(slices.Clone(r.Indicators), func(i Indicator) bool { return ioc.Host(i.Indicator) == "" })
	first := addresses[:min(len(addresses), maxOnFirstScreen)]
	return &Blocklist{first, len(r.Indicators) - len(first)}
}

// mail returns what a reader of the mail would see first, if the sample is one.
func (c *composer) mail() []Fact {
	var m struct {
		From, To, Subject, Date string

		ReplyTo        string                            `json:"reply_to"`
		Authentication struct{ SPF, DKIM, DMARC string } `json:"authentication_as_reported"`
		Links          []struct{ Target, Text string }   `json:"links_not_visited"`
		Attachments    []struct{ Name string }
	}
	entry, isMail := c.Output("mail_info", &m)
	if !isMail {
		return nil
	}
	var links, names []string
	for _, link := range m.Links {
		if link.Text != "" && link.Text != link.Target {
			link.Target += " (shown as “" + link.Text + "”)"
		}
		links = append(links, link.Target)
	}
	for _, attachment := range m.Attachments {
		names = append(names, attachment.Name)
	}
	var f facts
	f.add("From", m.From)
	f.add("Reply-To", m.ReplyTo)
	f.add("To", m.To)
	f.add("Subject", m.Subject)
	f.add("Date", m.Date)
	checks := m.Authentication
	f.add("Checks, as reported", joined(", ", labelled("SPF ", checks.SPF), labelled("DKIM ", checks.DKIM), labelled("DMARC ", checks.DMARC)))
	f.add("Links", firstFew(links))
	f.add("Attachments", firstFew(names))
	if len(f) > 0 {
		f[0].Support = c.cite([]string{entry.ID})
	}
	return f
}

func firstFew(values []string) string {
	const most = 4
	if len(values) > most {
		return fmt.Sprintf("%s · and %d more", strings.Join(values[:most], " · "), len(values)-most)
	}
	return strings.Join(values, " · ")
}
