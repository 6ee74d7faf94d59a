package cli

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"

	"github.com/spf13/cobra"

	"github.com/goapher/goapher/graph"
)

func (a *app) exportCommand() *cobra.Command {
	var (
		db     database
		filter graph.Filter
	)
	cmd := &cobra.Command{
		Use:     "export [ID...]",
		Short:   "Print the journals of stored runs as JSON lines",
		Long:    "Print the journals of the given runs, or of all, the newest first: one JSON object for each event.",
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
			if len(ids) > 0 {
				err = export(cmd.Context(), store, ids, out)
			} else {
				err = exportAll(cmd.Context(), store, filter, out)
			}
			return errors.Join(err, out.Flush())
		},
	}
	db.attach(cmd)
	cmd.ValidArgsFunction = db.completeRuns
	cmd.Flags().StringVar(&filter.Name, "name", "", "export only the runs of the domain with this name")
	return cmd
}

func exportAll(ctx context.Context, store graph.Store, filter graph.Filter, out *bufio.Writer) error {
	filter.Limit = 100 // at a time
	for {
		runs, err := store.List(ctx, filter)
		if err != nil || len(runs) == 0 {
			return err
		}
		ids := make([]string, len(runs))
		for i, run := range runs {
			ids[i] = run.ID
		}
		if err := export(ctx, store, ids, out); err != nil {
			return err
		}
		filter.After = ids[len(ids)-1]
	}
}

func export(ctx context.Context, store graph.Store, ids []string, out *bufio.Writer) error {
	encoder := json.NewEncoder(out)
	for _, id := range ids {
		journal, err := store.Journal(ctx, id)
		for i := 0; err == nil && i < len(journal); i++ {
			err = encoder.Encode(journal[i])
		}
		if err != nil {
			return err
		}
	}
	return nil
}
