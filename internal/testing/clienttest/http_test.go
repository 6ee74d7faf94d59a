package clienttest

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/goapher/goapher/qos"
)

type shop struct {
	*httptest.Server
	charges atomic.Int32
}

func newShop(t *testing.T, http2 bool) *shop {
	s, mux, nowhere := &shop{}, http.NewServeMux(), "https://"+closedAddress(t)
	charge := func(route string, then http.Handler) {
		mux.HandleFunc(route, func(w http.ResponseWriter, r *http.Request) {
			s.charges.Add(1)
			then.ServeHTTP(w, r)
		})
	}
	charge("/drop", http.HandlerFunc(func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }))
	charge("/then-busy", http.RedirectHandler("/busy", http.StatusSeeOther))
	charge("/then-gone", http.RedirectHandler(nowhere, http.StatusSeeOther))
	mux.HandleFunc("/busy", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusTooManyRequests) })
	mux.HandleFunc("/price", func(http.ResponseWriter, *http.Request) {})
	mux.Handle("/old-price", http.RedirectHandler("/price", http.StatusMovedPermanently))
	s.Server = httptest.NewUnstartedServer(mux)
	s.EnableHTTP2 = http2
	s.StartTLS()
	t.Cleanup(s.Close)
	return s
}

// send makes a request such as "POST /pay". With a third word, that is its Referer.
func (s *shop) send(ctx context.Context, request string, check func(*http.Response) error) error {
	words := strings.Fields(request)
	if strings.HasPrefix(words[1], "/") {
		words[1] = s.URL + words[1]
	}
	req, err := http.NewRequestWithContext(ctx, words[0], words[1], nil)
	if err != nil {
		return err
	}
	if len(words) > 2 {
		req.Header.Set("Referer", words[2])
	}
	resp, err := s.Client().Do(req)
	if err != nil {
		return err
	}
	defer resp.Body.Close()
	return check(resp)
}

func TestNetHTTP(t *testing.T) {
	nowhere := "POST https://" + closedAddress(t)
	ownCheck := func(resp *http.Response) error { return qos.NotApplied(errors.New(resp.Status)) }
	for name, c := range map[string]struct {
		requests []string
		check    func(*http.Response) error
		want     order
		charges  int
	}{
		"a dropped reply":                  {[]string{"POST /drop"}, qos.CheckResponse, inDoubt, 1},
		"a redirect to a 429":              {[]string{"POST /then-busy"}, qos.CheckResponse, inDoubt, 1},
		"a redirect of a GET to a 429":     {[]string{"GET /then-busy"}, qos.CheckResponse, inDoubt, 1},
		"a redirect to the user's mark":    {[]string{"POST /then-busy"}, ownCheck, inDoubt, 1},
		"a redirect to no connection":      {[]string{"POST /then-gone"}, qos.CheckResponse, inDoubt, 1},
		"the same of a DELETE":             {[]string{"DELETE /then-gone"}, qos.CheckResponse, inDoubt, 1},
		"a 429":                            {[]string{"POST /busy"}, qos.CheckResponse, refused, 0},
		"a 429 after a redirected GET":     {[]string{"GET /old-price", "POST /busy"}, qos.CheckResponse, refused, 0},
		"a 429 with the user's Referer":    {[]string{"POST /price home", "POST /busy home"}, qos.CheckResponse, refused, 0},
		"no connection":                    {[]string{nowhere}, qos.CheckResponse, refused, 0},
		"no connection for a DELETE":       {[]string{"DELETE https://" + closedAddress(t)}, qos.CheckResponse, refused, 0},
		"no connection after a GET":        {[]string{"GET /price", nowhere}, qos.CheckResponse, refused, 0},
		"no connection after another POST": {[]string{"POST /price", nowhere}, qos.CheckResponse, inDoubt, 0},
	} {
		for version, http2 := range map[int]bool{1: false, 2: true} {
			t.Run(fmt.Sprintf("%s over HTTP %d", name, version), func(t *testing.T) {
				s := newShop(t, http2)
				checkOut(t, c.want, func(ctx context.Context) (err error) {
					for _, request := range c.requests {
						err = errors.Join(err, s.send(ctx, request, c.check))
					}
					return err
				})
				assert.EqualValues(t, c.charges, s.charges.Load())
			})
		}
	}
}
