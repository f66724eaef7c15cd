package apiclient

import (
	"fmt"
	"io"
	"net/http"
	"sync"
)

// InProcess returns a client of a handler in this process. Bodies are streamed, and no socket is opened.
func InProcess(handler http.Handler) *Client {
	return New("http://localhost", handlerTransport{handler})
}

type handlerTransport struct{ handler http.Handler }

func (t handlerTransport) RoundTrip(request *http.Request) (*http.Response, error) {
	served := request.Clone(request.Context())
	if served.Body == nil {
		served.Body = http.NoBody
	}
	reader, writer := io.Pipe()
	w := &pipedResponse{header: http.Header{}, body: writer, begun: make(chan struct{}), response: http.Response{Body: reader, Request: request, ContentLength: -1}}
	go func() {
		defer served.Body.Close()
		// As in a server, a handler's panic ends only its request. One panics when its reader has left.
		defer func() {
			if cause := recover(); cause != nil {
				w.WriteHeader(http.StatusInternalServerError)
				writer.CloseWithError(fmt.Errorf("the request failed: %v", cause))
			}
		}()
		t.handler.ServeHTTP(w, served)
		w.WriteHeader(http.StatusOK)
		writer.Close()
	}()
	<-w.begun
	return &w.response, nil
}

type pipedResponse struct {
	header   http.Header
	body     io.Writer
	response http.Response
	begin    sync.Once
	begun    chan struct{}
}

func (p *pipedResponse) Header() http.Header { return p.header }

func (p *pipedResponse) WriteHeader(status int) {
	p.begin.Do(func() {
		p.response.StatusCode, p.response.Header = status, p.header.Clone()
		close(p.begun)
	})
}

func (p *pipedResponse) Write(data []byte) (int, error) {
	p.WriteHeader(http.StatusOK)
	return p.body.Write(data)
}
