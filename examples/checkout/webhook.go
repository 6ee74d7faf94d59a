package main

import (
	"encoding/json"
	"errors"
	"net/http"

	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/graph"
)

// A notice is what the payment provider sends. It may send one twice.
type notice struct {
	ID        string `json:"id"`
	Reference string `json:"reference"`
	Receipt   string `json:"receipt"`
}

// webhook trusts its caller. A real one checks the provider's signature first.
func webhook(worker *graph.Worker) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		var n notice
		if err := json.NewDecoder(r.Body).Decode(&n); err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		err := worker.Signal(r.Context(), n.Reference, graph.Event{Name: "paid", ID: n.ID, Values: goap.State{"receipt": n.Receipt}})
		switch {
		case errors.Is(err, graph.ErrNotFound), errors.Is(err, graph.ErrWrongStatus): // no such order, or it has ended
			http.Error(w, err.Error(), http.StatusGone)
		case err != nil:
			http.Error(w, err.Error(), http.StatusServiceUnavailable) // the provider will try again
		}
	}
}
