package server

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestOnlyThePagesOfAnAllowedOriginMayCall(t *testing.T) {
	const ours, allow = "https://ops.example.com", "Access-Control-Allow-Origin"
	s := start(t, Config{Token: token, AllowedOrigins: []string{"https://OPS.example.com"}}, quick())

	preflight := s.send("OPTIONS /api/v1/submit_task", "", "Origin", ours,
		"Access-Control-Request-Method", "POST", "Access-Control-Request-Headers", "authorization,content-type")
	assert.Equal(t, http.StatusNoContent, preflight.Code)
	assert.Equal(t, ours, preflight.Header().Get(allow))
	assert.Equal(t, ours, s.refuses(http.StatusUnauthorized, "token", "GET /api/v1/tasks", "", "Origin", ours).Get(allow))
	call[taskPage](s, "GET /api/v1/tasks", "", "Origin", ours, "Authorization", "Bearer "+token)

	for _, origin := range []string{"http://ops.example.com", "https://ops.example.com:8443", "null"} {
		assert.Empty(t, s.refuses(http.StatusForbidden, "other sites", "GET /api/v1/tasks", "", "Origin", origin, "Authorization", "Bearer "+token).Get(allow))
	}
	for _, origin := range []string{"*", "ops.example.com", ours + "/", "https://*.example.com"} {
		_, err := New(Config{AllowedOrigins: []string{origin}})
		assert.ErrorContains(t, err, "want one scheme and host", origin)
	}
}
