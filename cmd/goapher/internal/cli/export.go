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
			store, err := db.open(cmd.Context())
			if err != nil {
				return err
			}
			defer store.Close()
			out := bufio.NewWriter(a.stdout)
			e := exporter{store: store, out: json.NewEncoder(out), stderr: page{a.stderr}}
			if len(ids) > 0 {
				err = e.export(cmd.Context(), ids)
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
	filter.Limit = 100 // at a time
	for {
		runs, err := e.store.List(ctx, filter)
		if err != nil || len(runs) == 0 {
			return err
		}
		ids := make([]string, len(runs))
		for i, run := range runs {
			ids[i] = run.ID
		}
		if err := e.export(ctx, ids); err != nil {
			return err
		}
		filter.After = ids[len(ids)-1]
	}
}

func (e *exporter) export(ctx context.Context, ids []string) error {
	for _, id := range ids {
		journal, err := e.store.Journal(ctx, id)
		if err == nil {
			journal, err = withChildren(ctx, e.store, journal)
		}
		if errors.Is(err, event.ErrNewer) {
			e.stderr.linef("skipped: %s", printable.Line(err.Error()))
			e.skipped++
			continue
		}
		journal = runByRun(journal)
		for i := 0; err == nil && i < len(journal); i++ {
			err = e.out.Encode(journal[i])
		}
		if err != nil {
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
