package server

import (
	"context"
	"net/http"
)

func (s *Server) decompose(context.Context, string, string) (draft, error) {
	return draft{}, problem(http.StatusNotImplemented, "no model is configured")
}
