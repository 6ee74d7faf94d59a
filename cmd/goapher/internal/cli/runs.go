package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"

	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/graph/event"
	"github.com/goapher/goapher/internal/text/printable"
)

func (a *app) runsCommand() *cobra.Command {
	var (
		db       database
		on       cluster
		filter   graph.Filter
		statuses []string
	)
	cmd := &cobra.Command{
		Use:     "runs",
		Short:   "List the stored runs, the newest first",
		Example: "  goapher runs\n  goapher runs --status in_doubt,awaiting_approval",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) (err error) {
			if filter.Statuses, err = parseStatuses(statuses); err != nil {
				return err
			}
			if filter.Limit < 1 {
				return errors.New("--limit must be at least 1")
			}
			runs := []graph.RunInfo{}
			switch store, err := openArchive(cmd.Context(), db, on); {
			case errors.Is(err, fs.ErrNotExist) && db.flag == "" && !on.chosen(): // nothing has been run yet
			case err != nil:
				return err
			default:
				defer store.Close()
				page, err := store.List(cmd.Context(), filter)
				if err != nil {
					return err
				}
				runs = append(runs, page...)
			}
			return a.print(map[string][]graph.RunInfo{"runs": runs}, func(p page) { writeRuns(p, runs, filter.Limit) })
		},
	}
	a.addJSONFlag(cmd)
	db.attach(cmd)
	on.attach(cmd)
	cmd.Flags().StringSliceVar(&statuses, "status", nil, "list only runs with these statuses")
	cmd.Flags().StringVar(&filter.Name, "name", "", "list only the runs of the domain with this name")
	cmd.Flags().IntVar(&filter.Limit, "limit", 20, "list at most `N` runs")
	cmd.Flags().StringVar(&filter.After, "after", "", "list the runs that are older than the one with this `ID`")
	return cmd
}

func parseStatuses(names []string) ([]graph.Status, error) {
	var statuses []graph.Status
	for _, name := range names {
		status := graph.Status(strings.ReplaceAll(strings.ToLower(strings.TrimSpace(name)), "-", "_"))
		if !slices.Contains(event.Statuses(), status) {
			return nil, fmt.Errorf("--status %q: want one of %v", name, event.Statuses())
		}
		statuses = append(statuses, status)
	}
	return statuses, nil
}

func writeRuns(p page, runs []graph.RunInfo, limit int) {
	if len(runs) == 0 {
		p.linef("no runs")
		return
	}
	table := tabwriter.NewWriter(p.w, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "ID\tNAME\tSTATUS\tATTEMPTS\tREPLANS\tUPDATED")
	for _, r := range runs {
		fmt.Fprintf(table, "%s\t%s\t%s\t%d\t%d\t%s\n", printable.Line(r.ID), printable.Line(r.Name), printable.Line(string(r.Status)),
			r.Attempts, r.Replans, r.Updated.Local().Format(time.DateTime))
	}
	_ = table.Flush() // the page's own writer keeps the error
	if len(runs) == limit {
		p.linef("for older ones, add --after %s", shellWord(runs[limit-1].ID))
	}
}
