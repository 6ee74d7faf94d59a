package qos_test

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/go-sql-driver/mysql"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/goapher/goapher/qos"
)

type sqlStateError string

func (sqlStateError) Error() string      { return "the server's error" }
func (e sqlStateError) SQLState() string { return string(e) }

func TestAClientsWordForALostReplyIsUnknownUnlessItIsMarked(t *testing.T) {
	for _, err := range []error{
		status.Error(codes.Unavailable, "gone"), sqlStateError("57P01"), sqlStateError("08006"), errors.New("conn closed"),
		mysql.ErrInvalidConn, &mysql.MySQLError{Number: 2013}, &mysql.MySQLError{Number: 1152, SQLState: [5]byte([]byte("08S01"))},
	} {
		assert.Equal(t, unknown, qos.Classify(err), err)
		assert.Equal(t, qos.Failure{Unknown: true, Abort: true}, qos.Classify(qos.Abort(err)), err)
		assert.Equal(t, qos.Failure{Permanent: true}, qos.Classify(fmt.Errorf("%w", qos.Permanent(err))), err)
		assert.Equal(t, qos.Failure{NotApplied: true, Abort: true}, qos.Classify(qos.NotApplied(qos.Abort(err))), err)
	}
	for _, err := range []error{
		status.Error(codes.NotFound, "gone"), sqlStateError("23505"), sqlStateError("08001"), &mysql.MySQLError{Number: 1062},
	} {
		assert.Zero(t, qos.Classify(err), err)
	}
}

func TestARequestWithNoAnswerMayHaveBeenServedUnlessItWasNeverSent(t *testing.T) {
	assert.Equal(t, unknown, qos.Classify(&url.Error{Op: "Post", Err: errPlain}))
	assert.Equal(t, notApplied, qos.Classify(&url.Error{Op: "Post", Err: &net.OpError{Op: "proxyconnect", Err: errPlain}}))
	assert.Zero(t, qos.Classify(&url.Error{Op: "parse", Err: errPlain}))
}

func TestARefusalAfterARedirectSaysNothingAboutTheFirstRequest(t *testing.T) {
	resp := &http.Response{StatusCode: http.StatusTooManyRequests}
	assert.Equal(t, notApplied, qos.Classify(qos.CheckResponse(resp)))
	resp.Request = &http.Request{Response: &http.Response{StatusCode: http.StatusSeeOther}}
	assert.Equal(t, unknown, qos.Classify(fmt.Errorf("pay: %w", qos.CheckResponse(resp))))
	resp.StatusCode = http.StatusNoContent
	assert.NoError(t, qos.CheckResponse(resp))
}

func TestARefusedConnectionAfterARedirectSaysNothingAboutTheFirstRequest(t *testing.T) {
	gone := httptest.NewServer(nil)
	server := httptest.NewServer(http.RedirectHandler(gone.URL, http.StatusSeeOther))
	defer server.Close()
	gone.Close()

	err := qos.Do(t.Context(), qos.FireOnce, func(ctx context.Context) error {
		req, err := http.NewRequestWithContext(ctx, http.MethodPost, server.URL, strings.NewReader("order=7"))
		require.NoError(t, err)
		resp, err := server.Client().Do(req)
		if err != nil {
			return err
		}
		return resp.Body.Close()
	})
	assert.Equal(t, unknown, qos.Classify(err))
}

func TestARetryAfterHeaderMayBeOddlyWritten(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		for header, want := range map[string]qos.Failure{
			"-1":    unknown,
			"1e999": {NotApplied: true, RetryAfter: 1<<63 - 1},
			time.Now().Add(time.Minute).UTC().Format(http.TimeFormat): {NotApplied: true, RetryAfter: time.Minute},
		} {
			resp := &http.Response{StatusCode: http.StatusServiceUnavailable, Header: http.Header{"Retry-After": {header}}}
			assert.Equal(t, want, qos.Classify(qos.CheckResponse(resp)), header)
		}
	})
}
