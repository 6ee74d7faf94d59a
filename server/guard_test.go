package server

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const token = "0123456789abcdef"

func TestOnlyTheRightCallersAreAnswered(t *testing.T) {
	const local, remote = "127.0.0.1:1", "192.0.2.1:1"
	open, locked := start(t, Config{Hosts: []string{"ops.example"}}), start(t, Config{Token: token})
	for _, c := range []struct {
		site                     site
		peer, host, origin, auth string
		want                     int
	}{
		{open, local, "localhost:8080", "", "", 200},
		{open, "[::1]:1", "[::1]:8080", "http://[::1]:8080", "", 200},
		{open, local, "OPS.example.", "", "", 200},
		{open, local, "127.0.0.1:8080", "https://ops.example", "", 200},
		{open, remote, "localhost", "", "", 403},
		{open, local, "rebound.example", "", "", 403},
		{open, local, "localhost.rebound.example", "", "", 403},
		{open, local, "192.0.2.2", "", "", 403},
		{open, local, "localhost:8080", "http://localhost:3000", "", 403},
		{open, local, "localhost:8080", "null", "", 403},
		{locked, remote, "192.0.2.2:8080", "", "bearer " + token, 200},
		{locked, remote, "rebound.example", "", "Bearer " + token, 403},
		{locked, local, "localhost", "", "", 401},
		{locked, local, "localhost", "", "Bearer " + token + "0", 401},
	} {
		r := httptest.NewRequestWithContext(t.Context(), http.MethodGet, "/api/v1/tasks", nil)
		r.RemoteAddr, r.Host, r.Header = c.peer, c.host, http.Header{"Origin": {c.origin}, "Authorization": {c.auth}}
		w := httptest.NewRecorder()
		c.site.ServeHTTP(w, r)
		assert.Equal(t, c.want, w.Code, "%s, %s, %s, %s", c.peer, c.host, c.origin, c.auth)
	}
}

func TestEveryRouteWithDataNeedsTheToken(t *testing.T) {
	metrics := http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "up 1") })
	s := start(t, Config{Token: token, Metrics: metrics})
	document := call[struct{ Paths map[string]map[string]any }](s, "GET /openapi.json", "")
	require.Len(t, document.Paths, 31)
	delete(document.Paths, "/health")
	document.Paths["/metrics"] = map[string]any{"get": nil}
	for path, methods := range document.Paths {
		for method := range methods {
			s.refuses(http.StatusUnauthorized, "Bearer", strings.ToUpper(method)+" "+path, "")
		}
	}
	assert.JSONEq(t, `{"status": "healthy"}`, s.send("GET /health", "").Body.String())
	assert.Equal(t, "up 1", s.send("GET /metrics", "", "Authorization", "Bearer "+token).Body.String())
	page := s.send("GET /", "")
	assert.Contains(t, page.Body.String(), "<title>goapher")
	assert.Contains(t, page.Header().Get("Content-Security-Policy"), "default-src 'none'; script-src 'self';")
}

func TestABodyMayHaveOneMiBAndNoMore(t *testing.T) {
	s := start(t, Config{}, quick())
	const request = `{"domain": "quick"}`
	full := request + strings.Repeat(" ", 1<<20-len(request))
	assert.Equal(t, http.StatusOK, s.send(submitRoute, full).Code)
	s.refuses(http.StatusRequestEntityTooLarge, "1 MiB", submitRoute, full+" ")

	web := httptest.NewServer(s)
	defer web.Close()
	unannounced, err := web.Client().Post(web.URL+"/api/v1/submit_task", "application/json", io.MultiReader(strings.NewReader(full+" ")))
	require.NoError(t, err)
	defer unannounced.Body.Close()
	assert.Equal(t, http.StatusRequestEntityTooLarge, unannounced.StatusCode)
}

func TestAWrongRouteIsAProblemToo(t *testing.T) {
	s := start(t, Config{})
	s.refuses(http.StatusNotFound, "openapi.json", "GET /api/v2/tasks", "")
	s.refuses(http.StatusNotFound, "no such task", "GET /api/v1/task_status/x", "")
	s.refuses(http.StatusUnsupportedMediaType, "text/plain", submitRoute, "{}", "Content-Type", "text/plain")
	assert.Equal(t, "POST", s.refuses(http.StatusMethodNotAllowed, "takes POST", "GET /recover", "").Get("Allow"))
}
