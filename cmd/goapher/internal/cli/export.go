package cli

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/graph/event"
	"github.com/goapher/goapher/internal/text/printable"
)

func (a *app) exportCommand() *cobra.Command {
	var (
		db     database
		on     cluster
		filter graph.Filter
	)
	cmd := &cobra.Command{
		Use:     "export [ID...]",
		Short:   "Print the journals of stored runs as JSON lines",
		Long:    "Print the journals of the given runs, or of all, the newest first: one JSON object for each event.\nThose of a run's sub-goals follow its own.",
		Example: "  goapher export order-17 > run.jsonl\n  goapher export --name order > orders.jsonl",
		RunE: func(cmd *cobra.Command, ids []string) error {
			if len(ids) > 0 && filter.Name != "" {
				return errors.New("give either ids or --name")
			}
			store, err := openArchive(cmd.Context(), db, on)
			if err != nil {
				return err
			}
			defer store.Close()
			out := bufio.NewWriter(a.stdout)
			e := exporter{store: store, out: json.NewEncoder(out), stderr: page{a.stderr}}
			if len(ids) > 0 {
				err = e.exportEach(cmd.Context(), ids)
			} else {
				err = e.exportAll(cmd.Context(), filter)
			}
			if err := errors.Join(err, out.Flush()); err != nil || e.skipped == 0 {
				return err
			}
			e.stderr.linef("the export is incomplete: %s skipped", printable.Count(e.skipped, "run"))
			return exitNotReached
		},
	}
	db.attach(cmd)
	on.attach(cmd)
	cmd.ValidArgsFunction = db.completeRuns
	cmd.Flags().StringVar(&filter.Name, "name", "", "export only the runs of the domain with this name")
	return cmd
}

// An exporter writes journals. It skips, names and counts the runs that only a later version can read.
type exporter struct {
	store   archive
	out     *json.Encoder
	stderr  page
	skipped int
}

func (e *exporter) exportAll(ctx context.Context, filter graph.Filter) error {
	return eachRun(ctx, e.store, filter, func(id string) error {
		if err := e.export(ctx, id); !errors.Is(err, graph.ErrNotFound) { // it may have been deleted since it was listed
			return err
		}
		return nil
	})
}

func (e *exporter) exportEach(ctx context.Context, ids []string) error {
	for _, id := range ids {
		if err := e.export(ctx, id); err != nil {
			return err
		}
	}
	return nil
}

func (e *exporter) export(ctx context.Context, id string) error {
	_, entries, err := readFamily(ctx, e.store, id)
	if errors.Is(err, event.ErrNewer) {
		e.stderr.linef("skipped: %s", printable.Line(err.Error()))
		e.skipped++
		return nil
	}
	if err != nil {
		return err
	}
	for _, entry := range runByRun(entries) {
		if err := e.out.Encode(entry); err != nil {
			return err
		}
	}
	return nil
}

// runByRun keeps each run's entries together, in the order in which the runs first come.
func runByRun(entries []event.Entry) []event.Entry {
	places := map[string]int{}
	for _, entry := range entries {
		places[entry.Run] = cmp.Or(places[entry.Run], len(places)+1)
	}
	slices.SortStableFunc(entries, func(a, b event.Entry) int { return places[a.Run] - places[b.Run] })
	return entries
}
