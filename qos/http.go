package qos

import (
	"errors"
	"fmt"
	"math"
	"net/http"
	"strconv"
	"strings"
	"time"
)

// HTTPError is an HTTP response that was not a success.
type HTTPError struct {
	StatusCode int
	// RetryAfter is the wait that the Retry-After header asked for, or nil where there was none.
	RetryAfter *time.Duration
	// Redirected says that a redirect led to the response. The first request may then have been served, whatever the status.
	Redirected bool
}

func (e *HTTPError) Error() string {
	return strings.TrimSpace(fmt.Sprintf("HTTP %d %s", e.StatusCode, http.StatusText(e.StatusCode)))
}

// CheckResponse returns nil for a 2xx response and an [*HTTPError] for any other. It does not touch the body.
func CheckResponse(resp *http.Response) error {
	if resp.StatusCode/100 == 2 {
		return nil
	}
	redirected := resp.Request != nil && resp.Request.Response != nil
	return &HTTPError{StatusCode: resp.StatusCode, RetryAfter: retryAfter(resp.Header), Redirected: redirected}
}

// retryAfter reads seconds or a date. A date is set against the server's own clock where the response gives it.
func retryAfter(h http.Header) *time.Duration {
	value := strings.TrimSpace(h.Get("Retry-After"))
	if seconds, err := strconv.ParseFloat(value, 64); (err == nil || errors.Is(err, strconv.ErrRange)) && seconds >= 0 {
		return new(scale(time.Second, seconds, math.MaxInt64))
	}
	until, err := http.ParseTime(value)
	if err != nil {
		return nil
	}
	now, err := http.ParseTime(h.Get("Date"))
	if err != nil {
		now = time.Now()
	}
	return new(max(until.Sub(now), 0))
}

func classifyStatus(code int, retryAfter *time.Duration) Failure {
	var refused bool
	switch code {
	case http.StatusRequestTimeout, http.StatusTooEarly, http.StatusTooManyRequests:
		refused = true
	case http.StatusForbidden, http.StatusServiceUnavailable:
		refused = retryAfter != nil
	}
	f := Failure{NotApplied: refused, Unknown: !refused && code/100 == 5}
	if retryAfter != nil {
		f.RetryAfter = *retryAfter
	}
	return f
}
