// Package openai speaks the chat completions protocol, to OpenAI or to a compatible server such as llama.cpp or vLLM.
package openai

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"path"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"tribunal/shared/model"
	"tribunal/shared/model/internal/remote"
)

const (
	defaultBaseURL   = "https://api.openai.com/v1"
	maxResponseBytes = 32 << 20
	propsTimeout     = 10 * time.Second
	// The windows assumed of a server that does not tell its own.
	hostedContextTokens = 128_000
	localContextTokens  = 32_768
)

type client struct {
	name, key string
	// base is nil if the address given was no URL.
	base *url.URL
	web  *http.Client

	reached atomic.Bool
	quirks  remote.Quirks[quirks]

	describing sync.Mutex
	traits     model.Traits
}

// New returns a model on a server. An empty baseURL means OpenAI's, and one with no path gets /v1.
func New(name, baseURL, apiKey string) model.Model {
	c := &client{name: name, key: strings.TrimSpace(apiKey), web: &http.Client{Transport: &http.Transport{
		Proxy:               http.ProxyFromEnvironment,
		DialContext:         (&net.Dialer{Timeout: remote.DialTimeout}).DialContext,
		ForceAttemptHTTP2:   true,
		TLSHandshakeTimeout: 2 * remote.DialTimeout,
		IdleConnTimeout:     time.Minute,
	}}}
	base, err := url.Parse(cmp.Or(strings.TrimSpace(baseURL), defaultBaseURL))
	if err == nil && base.Host != "" && (base.Scheme == "http" || base.Scheme == "https") {
		base.Path = cmp.Or(strings.TrimSuffix(strings.TrimRight(base.Path, "/"), "/chat/completions"), "/v1")
		c.base = base
		c.quirks.Learn(quirks{}, func(q *quirks) { q.newCap = c.isOpenAI() })
	}
	return c
}

func (c *client) isOpenAI() bool { return strings.HasSuffix(c.base.Hostname(), ".openai.com") }

func (c *client) checkSetup() error {
	switch {
	case c.base == nil:
		return remote.SetupError("the model server's address is not a URL", "give --base-url as http://host:port/v1")
	case c.name == "":
		return remote.SetupError("no model is named", "give it as openai:<name>")
	case c.key == "" && c.isOpenAI():
		return remote.SetupError("OpenAI needs a key", "set OPENAI_API_KEY, or name another server with --base-url")
	case strings.ContainsFunc(c.key, func(r rune) bool { return r < ' ' || r > '~' }):
		return remote.SetupError("the API key holds characters that no key has", "copy it into OPENAI_API_KEY again")
	}
	return nil
}

func (c *client) Converse(ctx context.Context, request model.Request) (model.Response, error) {
	if err := c.checkSetup(); err != nil {
		return model.Response{}, err
	}
	return remote.Retry(ctx, func() (model.Response, error) {
		known := c.quirks.Known()
		body, err := json.Marshal(chatRequestFor(c.name, request, known))
		if err != nil {
			return model.Response{}, &model.Error{Message: "the request cannot be encoded: " + err.Error()}
		}
		answer, err := c.send(ctx, http.MethodPost, c.base.JoinPath("chat/completions"), body)
		if err != nil {
			return model.Response{}, err
		}
		if response, ok := parseResponse(answer.body, len(request.Messages)); ok && answer.status == http.StatusOK {
			return response, nil
		}
		said := c.complaint(answer.body)
		if stop := stopForComplaint(answer.status, said); stop != "" {
			return model.Response{Stop: stop, StopDetail: remote.OneLine(said)}, nil
		}
		if answer.status != http.StatusOK && c.quirks.Learn(known, func(q *quirks) { q.heed(said) }) {
			return model.Response{}, errors.New(remote.OneLine(said))
		}
		return model.Response{}, c.explain(answer, said)
	})
}

// Describe asks for llama.cpp's /props, and judges any other server by its address.
func (c *client) Describe(ctx context.Context) (traits model.Traits, err error) {
	if err := c.checkSetup(); err != nil {
		return traits, err
	}
	c.describing.Lock()
	defer c.describing.Unlock()
	if c.traits.ContextTokens == 0 {
		c.traits, err = remote.Retry(ctx, func() (model.Traits, error) { return c.askTraits(ctx) })
	}
	return c.traits, err
}

func (c *client) askTraits(ctx context.Context) (model.Traits, error) {
	traits := model.Traits{ContextTokens: hostedContextTokens}
	if c.isOpenAI() {
		return traits, nil
	}
	if isLocal(c.base.Hostname()) {
		traits = model.Traits{ContextTokens: localContextTokens, SingleSlot: true}
	}
	ctx, cancel := context.WithTimeout(ctx, propsTimeout)
	defer cancel()
	address := *c.base
	address.Path = path.Join(strings.TrimSuffix(address.Path, "/v1"), "/props")
	answer, err := c.send(ctx, http.MethodGet, &address, nil)
	if _, final := errors.AsType[*model.Error](err); final {
		return model.Traits{}, err
	}
	if said := c.complaint(answer.body); answer.status == http.StatusServiceUnavailable && remote.Mentions(said, "loading") {
		return model.Traits{}, c.explain(answer, said)
	}
	var props struct {
		Slots    int `json:"total_slots"`
		Settings struct {
			Window int `json:"n_ctx"`
		} `json:"default_generation_settings"`
	}
	if json.Unmarshal(answer.body, &props) == nil && props.Slots > 0 {
		c.quirks.Learn(quirks{}, func(q *quirks) { q.isLlama = true })
		traits = model.Traits{ContextTokens: cmp.Or(props.Settings.Window, traits.ContextTokens), SingleSlot: props.Slots == 1}
	}
	return traits, nil
}

func isLocal(host string) bool {
	if address, err := netip.ParseAddr(host); err == nil {
		return address.IsLoopback() || address.IsPrivate() || address.IsLinkLocalUnicast() || address.IsUnspecified()
	}
	return slices.Contains([]string{"", ".localhost", ".local", ".internal", ".lan"}, path.Ext(strings.ToLower(host)))
}

type reply struct {
	status     int
	retryAfter string
	body       []byte
}

func (c *client) send(ctx context.Context, method string, address *url.URL, body []byte) (reply, error) {
	request, err := http.NewRequestWithContext(ctx, method, address.String(), bytes.NewReader(body))
	if err != nil {
		return reply{}, c.explainTransport(err)
	}
	request.Header.Set("Content-Type", "application/json")
	if c.key != "" {
		request.Header.Set("Authorization", "Bearer "+c.key)
	}
	response, err := c.web.Do(request)
	if err != nil {
		return reply{}, c.explainTransport(err)
	}
	defer response.Body.Close()
	c.reached.Store(true)
	if body, err = io.ReadAll(io.LimitReader(response.Body, maxResponseBytes)); err != nil {
		return reply{}, c.explainTransport(err)
	}
	return reply{response.StatusCode, response.Header.Get("Retry-After"), body}, nil
}
