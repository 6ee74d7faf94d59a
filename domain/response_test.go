package domain_test

import (
	"net/http"
	"net/http/httptest"
	"net/url"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/qos"
)

func answering(body string) string { return `url: "${env.URL}/?body=` + url.QueryEscape(body) + `"` }

func TestSaveTakesValuesByPathAndKeepsLongNumbersExact(t *testing.T) {
	serve(t, asAsked)
	body := `{"items": [{"id": 9007199254740993, "tag": "a"}], "left": 2}`
	output, err := action(t, "http: {"+answering(body)+", expect: {left: {gte: 1}}, save: {id: items.0.id, tag: items.0.tag}}").Execute(t.Context(), nil)
	require.NoError(t, err)
	assert.Equal(t, goap.State{"id": 9007199254740993, "tag": "a"}, output)
}

func TestAnUnexpectedBodyMayHaveHappened(t *testing.T) {
	serve(t, asAsked)
	for body, want := range map[string]string{`{"ok": false}`: "got false", "<html>": "not JSON", `{"ok": true}`: `nothing at "id"`} {
		_, err := action(t, "http: {"+answering(body)+", expect: {ok: true}, save: {id: id}}").Execute(t.Context(), nil)
		assert.ErrorContains(t, err, want)
		assert.Equal(t, qos.Failure{Unknown: true}, qos.Classify(err))
	}
}

func TestAnHTTPReconcileSaysNoOnlyOnEvidence(t *testing.T) {
	serve(t, asAsked)
	for request, want := range map[string]string{
		answering(`{"paid": true}`):     "happened",
		answering(`{"paid": false}`):    "did not",
		answering(`{"other": true}`):    "no answer",
		answering(`please log in`):      "no answer",
		`url: "${env.URL}/?status=404"`: "did not",
		`url: "${env.URL}/?status=302"`: "no answer",
		`url: "${env.URL}/?status=401"`: "no answer",
		`url: "${env.URL}/?status=409"`: "no answer",
		`url: "${env.URL}/?status=500"`: "no answer",
	} {
		assert.Equal(t, want, reconciled(t, action(t, "reconcile: {http: {"+request+", expect: {paid: true}}}")), request)
	}
}

func TestARedirectNeverRepeatsAnUnsafeRequestOrPassesForSuccess(t *testing.T) {
	arrived := make(chan string, 1)
	serve(t, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/new" {
			arrived <- r.Method
			return
		}
		w.Header().Set("Location", "/new")
		asAsked(w, r)
	})
	for _, c := range []struct{ qos, status, followedAs string }{
		{"RETRY", "307", "POST"}, {"FIRE_ONCE", "303", "GET"}, {"FIRE_ONCE", "307", ""}, {"RETRY", "302", ""},
	} {
		_, err := action(t, "qos: "+c.qos, `http: {body: x, url: "${env.URL}/?status=`+c.status+`"}`).Execute(t.Context(), nil)
		if c.followedAs != "" {
			require.NoError(t, err, c)
			assert.Equal(t, c.followedAs, <-arrived)
			continue
		}
		assert.ErrorContains(t, err, "not following the redirect", c)
		assert.True(t, qos.Classify(err).Unknown, c)
		assert.Empty(t, arrived, c)
	}
}

func TestHeadersDoNotFollowARedirectToAnotherServer(t *testing.T) {
	headers := make(chan http.Header, 1)
	other := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { headers <- r.Header }))
	defer other.Close()
	serve(t, http.RedirectHandler(other.URL, http.StatusFound).ServeHTTP)
	_, err := action(t, `http: {url: "${env.URL}", headers: {X-Key: private}}`).Execute(t.Context(), nil)
	require.NoError(t, err)
	got := <-headers
	assert.NotContains(t, got, "X-Key")
	assert.NotContains(t, got, "Referer")
}
