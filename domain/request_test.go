package domain_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strconv"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/qos"
)

// serve starts a server, which ${env.URL} then names.
func serve(t *testing.T, handler http.HandlerFunc) *httptest.Server {
	t.Helper()
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	t.Setenv("URL", server.URL)
	return server
}

// asAsked answers with the status, Retry-After and body that the query asks for.
func asAsked(w http.ResponseWriter, r *http.Request) {
	if after := r.FormValue("after"); after != "" {
		w.Header().Set("Retry-After", after)
	}
	if status, err := strconv.Atoi(r.FormValue("status")); err == nil {
		w.WriteHeader(status)
	}
	fmt.Fprint(w, r.FormValue("body"))
}

func reconciled(t *testing.T, a goap.ActionSpec) string {
	t.Helper()
	switch _, happened, err := a.Reconcile(t.Context(), nil); {
	case err != nil:
		return "no answer"
	case happened:
		return "happened"
	}
	return "did not"
}

func TestAStatusGivesTheClassOfTheError(t *testing.T) {
	serve(t, asAsked)
	for query, want := range map[string]qos.Failure{
		"status=400":         {},
		"status=429":         {NotApplied: true},
		"status=429&after=7": {NotApplied: true, RetryAfter: 7 * time.Second},
		"status=503&after=2": {NotApplied: true, RetryAfter: 2 * time.Second},
		"status=503":         {Unknown: true},
		"status=500":         {Unknown: true},
	} {
		_, err := action(t, `http: {url: "${env.URL}/?body=sorry&`+query+`"}`).Execute(t.Context(), nil)
		assert.Regexp(t, `: HTTP \d+ .*: sorry$`, err, query)
		assert.Equal(t, want, qos.Classify(err), query)
	}
}

func TestNothingHappenedWithoutAConnection(t *testing.T) {
	serve(t, asAsked).Close()
	_, err := action(t, `http: {url: "${env.URL}"}`).Execute(t.Context(), nil)
	assert.Equal(t, qos.Failure{NotApplied: true}, qos.Classify(err))
}

func TestALostReplyIsNeverSentAgainAndLeavesAnUnsafeRequestInDoubt(t *testing.T) {
	for name, lose := range map[string]func(*http.Request){
		"EOF":                   func(*http.Request) { panic(http.ErrAbortHandler) },
		"timed out after 500ms": func(r *http.Request) { <-r.Context().Done() },
	} {
		var calls atomic.Int32
		serve(t, func(_ http.ResponseWriter, r *http.Request) { calls.Add(1); lose(r) })
		res := run(t, parse(t, withKeys("qos: {max_attempts: 3, timeout: 500ms}", `http: {method: POST, url: "${env.URL}"}`)))
		assert.Equal(t, graph.InDoubt, res.Status)
		assert.Equal(t, "POST ${env.URL}: "+name, res.Attempts[0].Error)
		assert.EqualValues(t, 1, calls.Load())
	}
}

func TestRetriesCarryOneIdempotencyKey(t *testing.T) {
	keys := make(chan string, 2)
	serve(t, func(w http.ResponseWriter, r *http.Request) {
		if keys <- r.Header.Get("Idempotency-Key"); r.URL.Path == "/1" {
			w.WriteHeader(http.StatusTooManyRequests)
		}
	})
	res := run(t, parse(t, withKeys("qos: {max_attempts: 2, backoff_initial: 1ms}", `http: {url: "${env.URL}/${call.attempt}"}`)))
	require.Equal(t, graph.GoalAchieved, res.Status)
	first := <-keys
	assert.NotEmpty(t, first)
	assert.Equal(t, first, <-keys)
}

func TestStateStaysDataInARequest(t *testing.T) {
	serve(t, func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		fmt.Fprintf(w, "%s %s %s", r.Method, r.RequestURI, body)
	})
	const escaped = "..%2Fa%20b%3Fc%3D%22%26%23"
	state := goap.State{"odd": `../a b?c="&#`, "n": 2, "doc": map[string]any{"a": true}}
	for keys, want := range map[string]string{
		`url: "${env.URL}/x/${state.odd}?q=${state.odd}"`:                                             "GET /x/" + escaped + "?q=" + escaped + " ",
		`url: "${env.URL}", json: ["${state.n}", "n${state.n}", "${state.doc}", {k: "${state.odd}"}]`: `POST / [2,"n2",{"a":true},{"k":"../a b?c=\"&#"}]`,
		`url: "${env.URL}", method: put, form: {k: "${state.odd}"}`:                                   "PUT / k=" + url.QueryEscape(`../a b?c="&#`),
		`url: "${env.URL}", body: "$${state.n} is ${state.n}"`:                                        "POST / ${state.n} is 2",
	} {
		output, err := action(t, "http: {save: {seen: .}, "+keys+"}").Execute(t.Context(), state)
		assert.NoError(t, err)
		assert.Equal(t, goap.State{"seen": want}, output)
	}
}

func TestARequestThatCannotBeFilledInIsNeverSent(t *testing.T) {
	serve(t, func(_ http.ResponseWriter, r *http.Request) { t.Errorf("sent: %v", r.URL) })
	t.Setenv("EMPTY", "")
	state := goap.State{"up": "..", "lines": "a\r\nB: c", "list": []any{1}}
	for keys, want := range map[string]string{
		`url: "${env.URL}/${state.missing}"`:                "the state has no such key",
		`url: "${env.URL}/${env.EMPTY}"`:                    "the environment variable is not set",
		`url: "${env.URL}/orders/${state.up}"`:              "would change the path",
		`url: "${env.URL}/${state.list}"`:                   "is not a single value",
		`url: "${env.URL}", headers: {A: "${state.lines}"}`: "holds a control character",
	} {
		_, err := action(t, "http: {"+keys+"}").Execute(t.Context(), state)
		assert.ErrorContains(t, err, want)
		assert.Equal(t, qos.Failure{NotApplied: true, Permanent: true}, qos.Classify(err))
	}
}

func TestErrorsShowNoSecret(t *testing.T) {
	t.Setenv("TOKEN", `made/up "value`)
	serve(t, func(w http.ResponseWriter, r *http.Request) {
		w.WriteHeader(http.StatusForbidden)
		fmt.Fprintf(w, "%s %q %s", r.Header.Get("Key"), r.Header.Get("Key"), r.URL.RawQuery)
	})
	_, err := action(t, `http: {url: "${env.URL}/?k=${env.TOKEN}", headers: {Key: "${env.TOKEN}"}}`).Execute(t.Context(), nil)
	assert.EqualError(t, err, `GET ${env.URL}/?k=${env.TOKEN}: HTTP 403 Forbidden: ${env.TOKEN} "${env.TOKEN}" k=${env.TOKEN}`)
}
