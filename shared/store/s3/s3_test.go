package s3_test

import (
	"errors"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	sdk "github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/sivchari/kumo"

	"tribunal/shared/cloud/cloudtest"
	"tribunal/shared/store"
	"tribunal/shared/store/s3"
	"tribunal/shared/store/storetest"
)

func TestOnKumo(t *testing.T) {
	server := kumo.NewServer()
	defer server.Close()
	conform(t, cloudtest.Config(server.URL))
}

func conform(t *testing.T, config aws.Config) {
	// The suite's listings span both buckets.
	storetest.Blobs(t, func(t *testing.T) store.Blobs {
		return s3.New(config, cloudtest.Bucket(t, config), map[string]string{"a/": cloudtest.Bucket(t, config)})
	})

	bucket := cloudtest.Bucket(t, config)
	blobs := s3.New(config, cloudtest.Bucket(t, config), map[string]string{"bundles/": bucket})
	for _, key := range []string{"bundles/a", "bundles/a", "bundles/a+b c"} {
		must(t, blobs.Put(t.Context(), key, strings.NewReader(key)))
	}
	t.Run("no version outlives Delete", func(t *testing.T) {
		must(t, blobs.Delete(t.Context(), "bundles/a"))
		left, err := cloudtest.S3(config).ListObjectVersions(t.Context(), &sdk.ListObjectVersionsInput{Bucket: &bucket})
		must(t, err)
		if len(left.Versions) != 1 || len(left.DeleteMarkers) != 0 {
			t.Errorf("%d versions and %d markers are left, want the neighbour's one version", len(left.Versions), len(left.DeleteMarkers))
		}
	})
	t.Run("a plain GET follows a link", func(t *testing.T) {
		link, err := blobs.Link(t.Context(), "bundles/a+b c", time.Minute)
		must(t, err)
		response, err := http.Get(link)
		must(t, err)
		defer response.Body.Close()
		if got, _ := io.ReadAll(response.Body); string(got) != "bundles/a+b c" || !strings.Contains(link, "X-Amz-SignedHeaders=host&") {
			t.Errorf("%s gave %q", link, got)
		}
	})
	t.Run("a plain PUT follows an upload link", func(t *testing.T) {
		link, err := blobs.UploadLink(t.Context(), "derived/a", time.Minute)
		must(t, err)
		request, err := http.NewRequestWithContext(t.Context(), http.MethodPut, link, strings.NewReader("output"))
		must(t, err)
		response, err := http.DefaultClient.Do(request)
		must(t, err)
		defer response.Body.Close()
		// A checksum in the link would be that of no content.
		if blob, err := blobs.Stat(t.Context(), "derived/a"); err != nil || blob.Size != 6 || strings.Contains(strings.ToLower(link), "checksum") {
			t.Errorf("%s gave %+v, %v", link, blob, err)
		}
	})
	t.Run("a missing bucket is not a missing blob", func(t *testing.T) {
		if _, err := s3.New(config, "no-such-bucket", nil).Open(t.Context(), "a"); err == nil || errors.Is(err, store.ErrNotFound) {
			t.Errorf("got %v", err)
		}
	})
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
