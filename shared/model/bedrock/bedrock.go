// Package bedrock speaks to Amazon Bedrock's Converse API.
package bedrock

import (
	"cmp"
	"context"
	"net"
	"os"
	"regexp"
	"strconv"
	"sync/atomic"

	"github.com/aws/aws-sdk-go-v2/aws"
	awshttp "github.com/aws/aws-sdk-go-v2/aws/transport/http"
	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/service/bedrockruntime"
	"github.com/aws/smithy-go/logging"

	"tribunal/shared/model"
	"tribunal/shared/model/internal/remote"
)

type client struct {
	id     string
	config aws.Config
	api    *bedrockruntime.Client

	// What earlier calls have shown.
	reached atomic.Bool
	quirks  remote.Quirks[quirks]
}

// New returns the model with this id, inference profile or ARN, under the default AWS configuration.
func New(ctx context.Context, modelID string) (model.Model, error) {
	if modelID == "" {
		return nil, remote.SetupError("no Bedrock model is named", "give its id or inference profile, as bedrock:<id>")
	}
	web := awshttp.NewBuildableClient().WithDialerOptions(func(d *net.Dialer) { d.Timeout = remote.DialTimeout })
	loaded, err := config.LoadDefaultConfig(ctx, config.WithHTTPClient(web), config.WithLogger(logging.Nop{}))
	if err != nil {
		return nil, remote.SetupError("the AWS configuration cannot be read: "+err.Error(), "check AWS_PROFILE and the AWS config file")
	}
	// The SDK's retryer misses ModelTimeout, and runs out of tokens under steady throttling.
	api := bedrockruntime.NewFromConfig(loaded, func(o *bedrockruntime.Options) { o.Retryer = aws.NopRetryer{} })
	c := &client{id: modelID, config: loaded, api: api}
	c.quirks.Learn(quirks{}, func(q *quirks) { q.expect(modelID) })
	return c, nil
}

// Describe checks the Region and the credentials, and makes no call to Bedrock.
func (c *client) Describe(ctx context.Context) (model.Traits, error) {
	return model.Traits{ContextTokens: contextTokens(c.id)}, c.checkSetup(ctx)
}

func (c *client) checkSetup(ctx context.Context) error {
	if c.config.Region == "" {
		return remote.SetupError("no AWS Region is set", regionRemedy)
	}
	if !regexp.MustCompile(`^[a-z]+(-[a-z]+)+-\d+$`).MatchString(c.config.Region) {
		return remote.SetupError(strconv.Quote(c.config.Region)+" is not an AWS Region", regionRemedy)
	}
	if os.Getenv("AWS_BEARER_TOKEN_BEDROCK") != "" {
		return nil
	}
	if _, err := c.config.Credentials.Retrieve(ctx); err != nil {
		return cmp.Or(ctx.Err(), credentialsError(err))
	}
	return nil
}

func (c *client) Converse(ctx context.Context, request model.Request) (model.Response, error) {
	if err := c.checkSetup(ctx); err != nil {
		return model.Response{}, err
	}
	request.MaxTokens = cmp.Or(request.MaxTokens, remote.DefaultMaxTokens)
	unbound := false
	return remote.Retry(ctx, func() (model.Response, error) {
		known := c.quirks.Known()
		known.noReasoning = known.noReasoning || unbound
		response, err := c.call(ctx, c.input(request, known))
		if err == nil {
			c.reached.Store(true)
			return response, nil
		}
		said := complaint(err)
		switch stop := stopForComplaint(said); {
		case stop != "":
			return model.Response{Stop: stop, StopDetail: remote.OneLine(said)}, nil
		case c.quirks.Learn(known, func(q *quirks) { q.heed(said) }):
			return response, err
		case !known.noReasoning && remote.Mentions(said, "bound to a different conversation"):
			// Some models bind their reasoning to all that came before it, so it cannot outlive shed tool output.
			unbound = true
			return response, err
		}
		return response, c.explain(err)
	})
}

// contextTokens is a window that every tool-using model of the family has, at its standard price.
func contextTokens(id string) int {
	switch {
	case remote.Mentions(id, "anthropic.claude"):
		return 200_000
	case remote.Mentions(id, "amazon.nova") && !remote.Mentions(id, "micro"):
		return 300_000
	case remote.Mentions(id, "mistral-large-2402", "mistral-small-2402"):
		return 32_000
	}
	return 128_000
}
