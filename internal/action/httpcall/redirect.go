package httpcall

import "net/http"

const maxRedirects = 10

// Redirects decides which redirects of one request are followed.
type Redirects struct {
	Resend bool                  // the request may be sent again, to its new address
	Final  func(status int) bool // reports a redirect that is an answer, and is not followed
	Seen   bool                  // set once there has been any other
}

func (r *Redirects) check(next *http.Request, via []*http.Request) error {
	if r.Final(next.Response.StatusCode) {
		return http.ErrUseLastResponse
	}
	r.Seen = true
	first, last := via[0], via[len(via)-1]
	onlyFetches := ReadOnly(next.Method) && next.ContentLength == 0
	sameServer := next.URL.Scheme == first.URL.Scheme && next.URL.Host == first.URL.Host
	switch {
	case len(via) > maxRedirects, last.URL.Scheme == "https" && next.URL.Scheme != "https", !sameServer && !onlyFetches:
		return http.ErrUseLastResponse
	case next.Response.StatusCode == http.StatusSeeOther:
		r.Resend = true // the request is done, and what follows only fetches its result
	case !r.Resend, next.Method != last.Method: // net/http turns a POST into a GET, whose 200 would pass for success
		return http.ErrUseLastResponse
	}
	next.Header.Del("Referer")
	if !sameServer {
		next.Header = http.Header{"User-Agent": first.Header["User-Agent"]} // any of the others may hold a secret
	}
	return nil
}
