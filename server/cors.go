package server

import (
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/rs/cors"
)

func checkOrigin(origin string) error {
	u, err := url.Parse(origin)
	if err != nil || u.Host == "" || strings.Contains(origin, "*") || !strings.EqualFold(origin, u.Scheme+"://"+u.Host) {
		return fmt.Errorf("the origin is %q: want one scheme and host with no path, such as https://ops.example.com", origin)
	}
	return nil
}

func (s *Server) allowedOrigin(origin string) bool {
	return slices.ContainsFunc(s.cfg.AllowedOrigins, func(allowed string) bool { return strings.EqualFold(allowed, origin) })
}

// crossOrigin lets the pages of the allowed origins call the API. It comes before the token, which a preflight lacks.
func (s *Server) crossOrigin(next http.Handler) http.Handler {
	if len(s.cfg.AllowedOrigins) == 0 {
		return next
	}
	return cors.New(cors.Options{
		AllowOriginFunc: s.allowedOrigin,
		AllowedHeaders:  []string{"Authorization", "Content-Type", "Idempotency-Key", "Last-Event-ID", "Traceparent", "Tracestate", actorHeader},
		ExposedHeaders:  []string{"Idempotent-Replayed", "Retry-After"},
	}).Handler(next)
}
