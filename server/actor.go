package server

import (
	"context"
	"net/http"
	"net/url"
	"strings"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"

	"github.com/goapher/goapher/graph/event"
	"github.com/goapher/goapher/internal/run/engine"
)

// actorHeader has the name that a caller gives for itself. A browser can send only ASCII, so it may be percent-encoded.
const actorHeader = "Goapher-Actor"

type actorKey struct{}

// actorOf returns who made the request that has this context.
func actorOf(ctx context.Context) event.Actor {
	by, _ := ctx.Value(actorKey{}).(event.Actor)
	return by
}

// identify finds out who makes a request. The word of a trusted proxy goes before the caller's own.
func (s *Server) identify(ctx huma.Context, next func(huma.Context)) {
	r, w := humago.Unwrap(ctx)
	by, header := event.Actor{Name: r.Header.Get(actorHeader)}, actorHeader
	if decoded, err := url.PathUnescape(by.Name); err == nil {
		by.Name = strings.TrimSpace(decoded)
	}
	// A proxy that adds its header to the caller's puts its own last.
	if names := r.Header.Values(s.cfg.ActorHeader); len(names) > 0 && names[len(names)-1] != "" {
		by, header = event.Actor{Name: names[len(names)-1], Verified: true}, s.cfg.ActorHeader
	}
	if err := engine.CheckName(by.Name); err != nil {
		refuse(w, http.StatusUnprocessableEntity, "the header %s: %v", header, err)
		return
	}
	next(huma.WithValue(ctx, actorKey{}, by))
}

func validActorHeader(name string) bool {
	foreign := func(r rune) bool {
		return r != '-' && r != '_' && (r < '0' || r > '9') && (r|0x20 < 'a' || r|0x20 > 'z')
	}
	secret := strings.EqualFold(name, "Authorization") || strings.EqualFold(name, "Cookie")
	return !strings.ContainsFunc(name, foreign) && !secret && !strings.EqualFold(name, actorHeader)
}
