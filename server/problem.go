package server

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"

	"github.com/danielgtaylor/huma/v2"

	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/graph/event"
	"github.com/goapher/goapher/internal/run/host"
)

// problem returns an error that is answered as problem+json.
func problem(status int, format string, args ...any) error {
	return &huma.ErrorModel{Status: status, Title: http.StatusText(status), Detail: fmt.Sprintf(format, args...)}
}

func invalid(format string, args ...any) error {
	return problem(http.StatusUnprocessableEntity, format, args...)
}

func conflict(format string, args ...any) error { return problem(http.StatusConflict, format, args...) }

var errStopping = problem(http.StatusServiceUnavailable, "the server is stopping")

// explain gives an error its status. The cause of one that is the server's own goes to the log, not to the caller.
func (s *Server) explain(err error) error {
	switch _, shared := s.sharedStore(); {
	case errors.As(err, new(*huma.ErrorModel)):
	case errors.Is(err, graph.ErrUnavailable), errors.Is(err, graph.ErrLeaseLost):
		err = problem(http.StatusServiceUnavailable, "the store cannot be reached, and may or may not have taken the request: try again shortly")
	case shared && errors.Is(err, graph.ErrLeased):
		err = problem(http.StatusServiceUnavailable, "the task is held by a replica that has died or is waiting for the store: try again shortly")
	case errors.Is(err, graph.ErrNotFound):
		err = problem(http.StatusNotFound, "there is no such task")
	case errors.Is(err, graph.ErrWrongStatus), errors.Is(err, graph.ErrLeased):
		err = conflict("%v", err)
	case errors.Is(err, event.ErrNewer):
		err = conflict("this server cannot read the task: %v", event.ErrNewer)
	case errors.Is(err, graph.ErrEventTooLarge):
		err = problem(http.StatusRequestEntityTooLarge, "%v", err)
	case errors.Is(err, graph.ErrTooManyEvents):
		err = problem(http.StatusTooManyRequests, "%v", err)
	case errors.As(err, new(host.RefusedError)):
		err = invalid("%v", err)
	case errors.Is(err, host.ErrBusy):
		err = problem(http.StatusTooManyRequests, "%v: try again shortly", err)
	case errors.Is(err, host.ErrStopped), errors.Is(err, context.Canceled):
		err = errStopping
	default:
		s.cfg.Logger.Error("a request failed", "error", err)
		err = problem(http.StatusInternalServerError, "the request failed: the server's log says why")
	}
	if p, _ := errors.AsType[*huma.ErrorModel](err); p.Status == http.StatusTooManyRequests || p.Status == http.StatusServiceUnavailable {
		return huma.ErrorWithHeaders(err, http.Header{"Retry-After": {"1"}})
	}
	return err
}

// refuse answers a request that does not reach an operation.
func refuse(w http.ResponseWriter, status int, format string, args ...any) {
	w.Header().Set("Content-Type", "application/problem+json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(problem(status, format, args...)) // the caller may have left
}
