package qos_test

import (
	"context"
	"database/sql/driver"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"testing"
	"time"

	"github.com/cenkalti/backoff/v4"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/goapher/goapher/qos"
)

var (
	errPlain   = errors.New("plain")
	unknown    = qos.Failure{Unknown: true}
	notApplied = qos.Failure{NotApplied: true}
)

type exitError int

func (e exitError) Error() string { return "exit" }
func (e exitError) ExitCode() int { return int(e) }

func TestErrorsSteerThroughAnyWrapping(t *testing.T) {
	for name, c := range map[string]struct {
		err  error
		want qos.Failure
	}{
		"plain":                    {errPlain, qos.Failure{}},
		"Permanent":                {qos.Permanent(errPlain), qos.Failure{Permanent: true}},
		"backoff.Permanent":        {backoff.Permanent(errPlain), qos.Failure{Permanent: true}},
		"NotApplied":               {qos.NotApplied(errPlain), notApplied},
		"RetryAfter":               {qos.RetryAfter(errPlain, time.Second), qos.Failure{NotApplied: true, RetryAfter: time.Second}},
		"Unknown":                  {qos.Unknown(errPlain), unknown},
		"Abort":                    {qos.Abort(errPlain), qos.Failure{Abort: true}},
		"timeout":                  {context.DeadlineExceeded, unknown},
		"interruption":             {context.Canceled, unknown},
		"lost connection":          {io.ErrUnexpectedEOF, unknown},
		"DNS":                      {&net.DNSError{IsTimeout: true}, notApplied},
		"exit status":              {exitError(1), qos.Failure{}},
		"death by signal":          {exitError(-1), unknown},
		"a bad connection":         {driver.ErrBadConn, unknown},
		"the same, marked":         {backoff.Permanent(driver.ErrBadConn), qos.Failure{Permanent: true}},
		"unknown inside":           {qos.NotApplied(context.DeadlineExceeded), unknown},
		"unknown beside a refusal": {errors.Join(qos.NotApplied(errPlain), qos.Unknown(errPlain)), unknown},
	} {
		assert.Equal(t, c.want, qos.Classify(c.err), name)
		assert.Equal(t, c.want, qos.Classify(fmt.Errorf("outer: %w", errors.Join(errPlain, c.err))), name)
		assert.Equal(t, c.want, qos.Classify(c.want.Mark(errPlain)), name)
	}
}

func TestMarkersKeepTheErrorAndLetNilPass(t *testing.T) {
	for _, mark := range []func(error) error{qos.Permanent, qos.NotApplied, qos.Unknown, qos.Abort} {
		assert.NoError(t, mark(nil))
		assert.ErrorIs(t, mark(errPlain), errPlain)
		assert.EqualError(t, mark(errPlain), "plain")
	}
}

func get(t *testing.T, url string) error {
	req, err := http.NewRequestWithContext(t.Context(), http.MethodGet, url, nil)
	require.NoError(t, err)
	resp, err := http.DefaultClient.Do(req)
	if err != nil {
		return err
	}
	defer resp.Body.Close()
	return qos.CheckResponse(resp)
}

func TestHTTPStatusesMapToTheClasses(t *testing.T) {
	for _, c := range []struct {
		status     int
		retryAfter string
		want       qos.Failure
	}{
		{404, "", qos.Failure{}},
		{429, "", notApplied},
		{429, "7", qos.Failure{NotApplied: true, RetryAfter: 7 * time.Second}},
		{503, "0", notApplied},
		{503, "Sat, 01 Jan 2000 00:01:00 GMT", qos.Failure{NotApplied: true, RetryAfter: time.Minute}},
		{503, "soon", unknown},
		{503, "", unknown},
		{502, "", unknown},
		{408, "", notApplied},
		{425, "", notApplied},
		{403, "", qos.Failure{}},
		{403, "2", qos.Failure{NotApplied: true, RetryAfter: 2 * time.Second}},
	} {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Date", "Sat, 01 Jan 2000 00:00:00 GMT")
			w.Header().Set("Retry-After", c.retryAfter)
			w.WriteHeader(c.status)
		}))
		assert.Equal(t, c.want, qos.Classify(get(t, server.URL)), "%d %s", c.status, c.retryAfter)
		server.Close()
	}
}

func TestALostConnectionMayHaveBeenServedAndARefusedOneWasNot(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }))
	assert.Equal(t, unknown, qos.Classify(get(t, server.URL)))
	server.Close()
	assert.Equal(t, notApplied, qos.Classify(get(t, server.URL)))
}

type classedError struct {
	error
	failure qos.Failure
}

func (e classedError) Failure() qos.Failure { return e.failure }
func (e classedError) Unwrap() error        { return e.error }

func TestAnErrorThatClassesItselfHidesWhatItWraps(t *testing.T) {
	assert.Zero(t, qos.Classify(classedError{error: qos.NotApplied(errPlain)}))
	assert.Equal(t, notApplied, qos.Classify(classedError{context.DeadlineExceeded, notApplied}))
}

func TestStrictDoubtsEveryFailureThatIsNotMarked(t *testing.T) {
	q := qos.ActionQos{Strict: true}
	assert.Zero(t, q.Classify(nil))
	assert.Equal(t, unknown, q.Classify(errPlain))
	assert.Equal(t, notApplied, q.Classify(qos.NotApplied(errPlain)))
	assert.Equal(t, qos.Failure{Permanent: true}, q.Classify(qos.Permanent(errPlain)))
}

func TestANilPointerInPlaceOfAnErrorIsAnUnknownOutcome(t *testing.T) {
	for _, pointer := range []error{(*qos.HTTPError)(nil), (*url.Error)(nil), (*net.OpError)(nil)} {
		for _, err := range []error{pointer, fmt.Errorf("pay: %w", pointer), errors.Join(errPlain, pointer)} {
			assert.Equal(t, unknown, qos.Classify(err))
			assert.Equal(t, unknown, qos.FireOnce.Classify(err))

			marked := qos.NotApplied(err)
			assert.Equal(t, unknown, qos.Classify(marked))
			assert.ErrorContains(t, marked, fmt.Sprintf("%T could not be read: it is a nil pointer", pointer))

			calls, returned := do(t.Context(), qos.AtMostOnce, err)
			assert.Len(t, calls, 1)
			assert.Equal(t, unknown, qos.Classify(returned))
			assert.ErrorContains(t, returned, "nil pointer")
		}
	}
}

type brokenError struct{ error }

func (brokenError) Timeout() bool { panic("oops") }

func TestAnErrorWhoseMethodsPanicIsAnUnknownOutcome(t *testing.T) {
	assert.Equal(t, unknown, qos.Classify(brokenError{errPlain}))
	assert.ErrorContains(t, qos.Permanent(brokenError{}), "qos_test.brokenError could not be read: panic")
}

func TestRetryIfIsNotAskedAboutAPermanentErrorOrAnAbort(t *testing.T) {
	q := qos.ActionQos{RetryIf: func(error) bool { return true }}
	assert.Equal(t, new(true), q.Classify(errPlain).Retry)
	assert.Nil(t, q.Classify(qos.Permanent(errPlain)).Retry)
	assert.Nil(t, q.Classify(qos.Abort(errPlain)).Retry)
}
