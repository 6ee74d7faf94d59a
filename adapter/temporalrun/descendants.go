package temporalrun

import (
	"context"
	"errors"
	"fmt"

	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/graph/event"
)

// Journals returns the journal of a run and those of its sub-goals at any depth, by their ids, or graph.ErrNotFound.
// It needs no worker.
//
// A child's own history is read only where its parent's does not hold its journal. So it also finds a child whose
// history the server has deleted, unless the parent has since continued as new without it.
func (c *Client) Journals(ctx context.Context, id string) (map[string][]event.Entry, error) {
	journals := map[string][]event.Entry{}
	if err := c.collect(ctx, id, nil, journals); err != nil {
		return nil, err
	}
	return journals, nil
}

// collect adds a run and its descendants to journals. kept is what the run's parent has of it, or nil.
func (c *Client) collect(ctx context.Context, id string, kept *lineage, journals map[string][]event.Entry) error {
	if kept == nil {
		h, err := c.read(ctx, id, nil)
		if err != nil {
			return err
		}
		children, err := h.family()
		if err != nil {
			return fmt.Errorf("run %q: %w", id, err)
		}
		kept = &lineage{Journal: h.journal, Children: children}
	}
	journals[id] = kept.Journal
	for _, entry := range kept.Journal {
		started, ok := entry.Event.(event.AttemptStarted)
		if !ok || started.Child == "" || journals[started.Child] != nil {
			continue
		}
		if err := c.collect(ctx, started.Child, kept.Children[started.Child], journals); err != nil && !errors.Is(err, graph.ErrNotFound) {
			return err
		}
	}
	return nil
}
