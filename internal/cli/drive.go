package cli

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/graph"
)

// A watch is the flags of every command that carries a run on.
type watch struct {
	quiet, verbose bool
	journal        string
}

func (w *watch) attach(a *app, cmd *cobra.Command) {
	a.addJSONFlag(cmd)
	cmd.Flags().BoolVarP(&w.quiet, "quiet", "q", false, "show no progress")
	cmd.Flags().BoolVarP(&w.verbose, "verbose", "v", false, "also show what commands print")
	cmd.Flags().StringVar(&w.journal, "journal", "", "write the run's events to `FILE` as JSON lines, for goapher viz")
	cmd.MarkFlagsMutuallyExclusive("quiet", "verbose")
}

// drive makes a graph, shows the progress of the run that carry takes on, and prints its result.
func (a *app) drive(ctx context.Context, shown *progress, actions []goap.ActionSpec, config graph.Config,
	carry func(context.Context, *graph.Graph) (*graph.Result, error),
) error {
	// A reader that goes away, as in "goapher run | head", must not kill a run in the middle of a step.
	broken := make(chan os.Signal, 1)
	signal.Notify(broken, syscall.SIGPIPE)
	defer signal.Stop(broken)

	config.Listeners = append(config.Listeners, shown.listen)
	if shown.journal != "" {
		journal, err := createJournal(shown.journal)
		if err != nil {
			return err
		}
		defer journal.close(a)
		config.Listeners = append(config.Listeners, journal.listen)
	}
	g, err := graph.New(actions, config)
	if err != nil {
		return err
	}

	stop := shown.start(ctx)
	result, err := carry(ctx, g)
	stop()
	if result == nil {
		return err
	}
	return a.printResult(result)
}
