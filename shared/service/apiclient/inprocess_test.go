package apiclient

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

func TestAHandlersPanicEndsOnlyItsRequest(t *testing.T) {
	transport := handlerTransport{http.HandlerFunc(func(http.ResponseWriter, *http.Request) { panic("the reader left") })}
	response, err := transport.RoundTrip(httptest.NewRequest(http.MethodGet, "/", nil))
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	if _, err := io.ReadAll(response.Body); response.StatusCode != http.StatusInternalServerError || err == nil || !strings.Contains(err.Error(), "the reader left") {
		t.Errorf("%d, %v", response.StatusCode, err)
	}
}
