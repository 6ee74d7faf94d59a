package cli

import (
	"cmp"
	"context"
	"errors"

	"github.com/goapher/goapher/adapter/temporalrun"
	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/graph/event"
	"github.com/goapher/goapher/internal/run/journal"
)

// An archive is where runs can be read: a database, or a Temporal cluster.
type archive interface {
	Journal(ctx context.Context, id string) ([]event.Entry, error)
	List(ctx context.Context, filter graph.Filter) ([]graph.RunInfo, error)
	Close() error
}

// openArchive opens the cluster, if one was chosen, or else the database.
func openArchive(ctx context.Context, db database, c cluster) (archive, error) {
	if c.chosen() {
		return c.connect(ctx, temporalrun.ClientOptions{})
	}
	return db.open(ctx)
}

// readFamily returns a stored run's journal, alone and with those of its sub-goals. One that cannot be read is an error.
func readFamily(ctx context.Context, runs archive, id string) (own, all []event.Entry, err error) {
	if cluster, ok := runs.(remote); ok {
		journals, err := cluster.Journals(ctx, id)
		return journals[id], journal.WithChildren(journals[id], func(id string) []event.Entry { return journals[id] }), err
	}
	if own, err = runs.Journal(ctx, id); err != nil {
		return nil, nil, err
	}
	all = journal.WithChildren(own, func(id string) []event.Entry {
		child, failure := runs.Journal(ctx, id)
		if !errors.Is(failure, graph.ErrNotFound) {
			err = cmp.Or(err, failure)
		}
		return child
	})
	return own, all, err
}

// eachRun calls visit with the id of every run that matches a filter.
func eachRun(ctx context.Context, runs archive, filter graph.Filter, visit func(id string) error) error {
	// Temporal moves a run in its list when that ends, and finds a page only by reading all those before it.
	if _, ok := runs.(remote); !ok {
		filter.Limit = 100
	}
	for {
		page, err := runs.List(ctx, filter)
		if err != nil {
			return err
		}
		for _, run := range page {
			if err := visit(run.ID); err != nil {
				return err
			}
			filter.After = run.ID
		}
		if filter.Limit == 0 || len(page) < filter.Limit {
			return nil
		}
	}
}
