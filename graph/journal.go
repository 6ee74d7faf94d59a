package graph

import (
	"context"
	"errors"

	"github.com/goapher/goapher/graph/event"
	"github.com/goapher/goapher/internal/run/engine"
)

// Load returns a stored run as it stands. It needs neither the run's actions nor its lease.
func Load(ctx context.Context, store Store, id string) (*Result, error) {
	journal, err := store.Journal(ctx, id)
	if err != nil {
		return nil, err
	}
	return Replay(journal)
}

// Replay returns the result that a run's journal, or any beginning of it, adds up to. It runs nothing.
func Replay(journal []event.Entry) (*Result, error) {
	if len(journal) == 0 {
		return nil, errors.New("the journal is empty")
	}
	run, err := engine.Fold(journal)
	if err != nil {
		return nil, err
	}
	var result Result
	for _, entry := range journal {
		result.add(entry)
	}
	result.sum(run)
	return &result, nil
}
