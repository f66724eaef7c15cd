package run

import (
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"tribunal/shared/model"
	"tribunal/shared/run/team"
)

// TLPs lists the markings of a report.
var TLPs = []string{"clear", "green", "amber", "amber+strict", "red"}

// Chosen returns the models for a team to take.
func (s Settings) Chosen() team.Chosen {
	return team.Chosen{Main: s.Model, FirstLook: s.FirstLookModel}
}

// Checked returns the settings in their usual spelling, or says which is wrong.
func (s Settings) Checked() (Settings, error) {
	spec, err := model.ParseSpec(s.Model)
	if err != nil {
		return s, err
	}
	s.Model = spec.String()
	if s.FirstLookModel != "" {
		if spec, err = model.ParseSpec(s.FirstLookModel); err != nil {
			return s, fmt.Errorf("the first look's model: %w", err)
		}
		s.FirstLookModel = spec.String()
	}
	s.TLP = strings.Replace(strings.TrimPrefix(strings.ToLower(strings.TrimSpace(s.TLP)), "tlp:"), "white", "clear", 1)
	if !slices.Contains(TLPs, s.TLP) {
		return s, fmt.Errorf("%q is no TLP marking; use %s", s.TLP, strings.Join(TLPs, ", "))
	}
	if server, err := url.Parse(s.BaseURL); s.BaseURL != "" && (err != nil || server.Host == "" || server.User != nil) {
		return s, errors.New("the base URL must look like http://127.0.0.1:8080/v1, with no password in it; a key goes in OPENAI_API_KEY")
	}
	if !(s.Budget.Dollars >= 0 && s.Budget.Tokens >= 0 && s.Budget.Minutes >= 0) {
		return s, errors.New("a budget cannot be negative; use 0 for none")
	}
	return s, nil
}
