// Package s3 keeps blobs in S3 buckets.
package s3

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/retry"
	awshttp "github.com/aws/aws-sdk-go-v2/aws/transport/http"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/smithy-go"

	"tribunal/shared/store"
)

// Blobs implements store.Blobs and store.Linker.
type Blobs struct {
	client *s3.Client
	bucket string
	apart  map[string]string
}

// New returns the blobs in a bucket. apart maps key prefixes to other buckets, so that some blobs can
// have a retention lock and others none. New makes no request.
func New(config aws.Config, bucket string, apart map[string]string) *Blobs {
	return &Blobs{client: Client(config), bucket: bucket, apart: apart}
}

// Client returns an S3 client that suits AWS and its emulators alike.
func Client(config aws.Config) *s3.Client {
	return s3.NewFromConfig(config, func(o *s3.Options) {
		o.UsePathStyle = o.BaseEndpoint != nil
		o.DisableLogOutputChecksumValidationSkipped = true
		// S3 answers so while two conditional writes overlap, and asks for another try.
		o.Retryer = retry.AddWithErrorCodes(o.Retryer, "ConditionalRequestConflict")
	})
}

func (b *Blobs) bucketOf(key string) *string {
	for prefix, bucket := range b.apart {
		if strings.HasPrefix(key, prefix) {
			return &bucket
		}
	}
	return &b.bucket
}

// Open implements store.Blobs.
func (b *Blobs) Open(ctx context.Context, key string) (io.ReadCloser, error) {
	object, err := b.client.GetObject(ctx, &s3.GetObjectInput{Bucket: b.bucketOf(key), Key: &key})
	if err != nil {
		return nil, translate(key, err)
	}
	return object.Body, nil
}

// Stat implements store.Blobs.
func (b *Blobs) Stat(ctx context.Context, key string) (store.BlobInfo, error) {
	head, err := b.client.HeadObject(ctx, &s3.HeadObjectInput{Bucket: b.bucketOf(key), Key: &key})
	if err != nil {
		return store.BlobInfo{}, translate(key, err)
	}
	return store.BlobInfo{Key: key, Size: aws.ToInt64(head.ContentLength), Modified: aws.ToTime(head.LastModified)}, nil
}

// Create implements store.Blobs.
func (b *Blobs) Create(ctx context.Context, key string, body io.ReadSeeker) error {
	return b.put(ctx, key, body, new("*"))
}

// Put implements store.Blobs.
func (b *Blobs) Put(ctx context.Context, key string, body io.ReadSeeker) error {
	return b.put(ctx, key, body, nil)
}

func (b *Blobs) put(ctx context.Context, key string, body io.ReadSeeker, ifNoneMatch *string) error {
	// A bucket with Object Lock insists on a checksum.
	_, err := b.client.PutObject(ctx, &s3.PutObjectInput{Bucket: b.bucketOf(key), Key: &key, Body: body, IfNoneMatch: ifNoneMatch, ChecksumAlgorithm: "CRC32"})
	return translate(key, err)
}

// List implements store.Blobs.
func (b *Blobs) List(ctx context.Context, prefix string) ([]store.BlobInfo, error) {
	buckets := []string{*b.bucketOf(prefix)}
	for other, bucket := range b.apart {
		if strings.HasPrefix(other, prefix) && !slices.Contains(buckets, bucket) {
			buckets = append(buckets, bucket)
		}
	}
	var found []store.BlobInfo
	for _, bucket := range buckets {
		for pages := s3.NewListObjectsV2Paginator(b.client, &s3.ListObjectsV2Input{Bucket: &bucket, Prefix: &prefix}); pages.HasMorePages(); {
			page, err := pages.NextPage(ctx)
			if err != nil {
				return nil, fmt.Errorf("listing %s: %w", prefix, err)
			}
			for _, object := range page.Contents {
				found = append(found, store.BlobInfo{Key: *object.Key, Size: aws.ToInt64(object.Size), Modified: aws.ToTime(object.LastModified)})
			}
		}
	}
	slices.SortFunc(found, func(a, b store.BlobInfo) int { return strings.Compare(a.Key, b.Key) })
	return found, nil
}

// Delete implements store.Blobs. It names each version, so it leaves no delete marker over a locked one.
func (b *Blobs) Delete(ctx context.Context, key string) error {
	versions, err := b.versions(ctx, key)
	if err != nil {
		return fmt.Errorf("listing the versions of %s: %w", key, err)
	}
	for _, version := range versions {
		_, failed := b.client.DeleteObject(ctx, &s3.DeleteObjectInput{Bucket: b.bucketOf(key), Key: &key, VersionId: version})
		if status(failed) == http.StatusForbidden && b.locked(ctx, key, version) {
			failed = fmt.Errorf("%s: %w", key, store.ErrLocked)
		}
		err = errors.Join(err, failed)
	}
	return err
}

func (b *Blobs) versions(ctx context.Context, key string) ([]*string, error) {
	var ids []*string
	pages := s3.NewListObjectVersionsPaginator(b.client, &s3.ListObjectVersionsInput{Bucket: b.bucketOf(key), Prefix: &key})
	// The key sorts before all others that start with it.
	for more := true; more && pages.HasMorePages(); {
		page, err := pages.NextPage(ctx)
		if err != nil {
			return nil, err
		}
		for _, version := range page.Versions {
			if *version.Key == key {
				ids = append(ids, version.VersionId)
			}
		}
		for _, marker := range page.DeleteMarkers {
			if *marker.Key == key {
				ids = append(ids, marker.VersionId)
			}
		}
		more = aws.ToString(page.NextKeyMarker) == key
	}
	return ids, nil
}

// locked tells a lock from a missing permission, which S3 refuses with the same code.
func (b *Blobs) locked(ctx context.Context, key string, version *string) bool {
	head, err := b.client.HeadObject(ctx, &s3.HeadObjectInput{Bucket: b.bucketOf(key), Key: &key, VersionId: version})
	return err == nil && (head.ObjectLockLegalHoldStatus == "ON" || aws.ToTime(head.ObjectLockRetainUntilDate).After(time.Now()))
}

// Link implements store.Linker. A browser saves what it finds there, and never shows it.
func (b *Blobs) Link(ctx context.Context, key string, life time.Duration) (string, error) {
	input := &s3.GetObjectInput{Bucket: b.bucketOf(key), Key: &key, ResponseContentDisposition: new("attachment")}
	signed, err := s3.NewPresignClient(b.client).PresignGetObject(ctx, input, s3.WithPresignExpires(life))
	if err != nil {
		return "", err
	}
	return signed.URL, nil
}

// UploadLink returns a short-lived address to which a plain PUT stores the key.
func (b *Blobs) UploadLink(ctx context.Context, key string, life time.Duration) (string, error) {
	signed, err := s3.NewPresignClient(b.client).PresignPutObject(ctx, &s3.PutObjectInput{Bucket: b.bucketOf(key), Key: &key}, s3.WithPresignExpires(life))
	if err != nil {
		return "", err
	}
	return signed.URL, nil
}

// PresignPost returns the address and the fields of a form that stores at most maxBytes under the key.
func (b *Blobs) PresignPost(ctx context.Context, key string, maxBytes int64, life time.Duration) (string, map[string]string, error) {
	form, err := s3.NewPresignClient(b.client).PresignPostObject(ctx, &s3.PutObjectInput{Bucket: b.bucketOf(key), Key: &key}, func(o *s3.PresignPostOptions) {
		o.Expires, o.Conditions = life, []any{[]any{"content-length-range", 0, maxBytes}}
	})
	if err != nil {
		return "", nil, err
	}
	return form.URL, form.Values, nil
}

// translate turns S3's answer about a key into the store's errors.
func translate(key string, err error) error {
	refusal, _ := errors.AsType[smithy.APIError](err)
	switch {
	case err == nil:
		return nil
	case status(err) == http.StatusNotFound && (refusal == nil || refusal.ErrorCode() != "NoSuchBucket"):
		err = store.ErrNotFound
	case status(err) == http.StatusPreconditionFailed:
		err = store.ErrConflict
	}
	return fmt.Errorf("%s: %w", key, err)
}

func status(err error) int {
	if response, ok := errors.AsType[*awshttp.ResponseError](err); ok {
		return response.HTTPStatusCode()
	}
	return 0
}
