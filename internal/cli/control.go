package cli

import (
	"cmp"
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/graph"
)

// A steerer is a *graph.Graph, or the client of a Temporal cluster.
type steerer interface {
	Resume(ctx context.Context, id string) (*graph.Result, error)
	Step(ctx context.Context, id string) (*graph.Result, error)
	Pause(ctx context.Context, id string) (*graph.Result, error)
	Cancel(ctx context.Context, id string) (*graph.Result, error)
	Rollback(ctx context.Context, id string) (*graph.Result, error)
	Approve(ctx context.Context, id string, values goap.State) (*graph.Result, error)
	Deny(ctx context.Context, id, reason string) (*graph.Result, error)
	Resolve(ctx context.Context, id string, r graph.Resolution) (*graph.Result, error)
}

// A control is a command that makes a request of a stored run.
type control struct {
	request func(ctx context.Context, g steerer, run *graph.Result) (*graph.Result, error)
	// signal, if set, makes the request of a run that is being driven. That needs no domain file.
	signal graph.Signal
	// exit is the exit status for the result. Nil means [outcome].
	exit func(*graph.Result) error
}

func (a *app) controlCommand(cmd *cobra.Command, c control) *cobra.Command {
	var flags drive
	var file string
	if flags.attachPlace(a, cmd); c.signal != graph.SignalPause { // a pause runs nothing
		flags.attachRules(cmd)
	}
	flags.db.takeOneRun(cmd)
	cmd.Flags().StringVar(&file, "file", "", "take the actions from `FILE` (default: the file that the run began with)")
	if c.exit == nil {
		c.exit = outcome
	}
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		ctx, id := underCaller(cmd.Context()), args[0]
		if flags.cluster.chosen() {
			return a.controlOnTemporal(ctx, flags, id, c)
		}
		store, err := flags.db.open(ctx)
		if err != nil {
			return err
		}
		defer store.Close()
		run, err := graph.Load(ctx, store, id)
		if err != nil {
			return err
		}
		if c.signal != 0 {
			if driven, err := store.Signal(ctx, id, c.signal); err != nil || driven {
				return cmp.Or(err, a.print(run, func(p page) { p.linef("run %s: its driver has been told to %s it", id, cmd.Name()) }))
			}
		}

		if file = cmp.Or(file, run.Source); file == "" {
			return fmt.Errorf("run %q did not come from a file: steer it from the program or server that began it, or name a domain with --file", id)
		}
		s, err := flags.prepare(a, file, source{})
		if err != nil {
			return fmt.Errorf("%w\nrun %q needs its domain file; if that has moved, give --file", err, id)
		}
		s.Config.Store = store
		result, err := s.carry(ctx, func(g *graph.Graph) (*graph.Result, error) { return c.request(ctx, g, run) })
		if err != nil {
			return err
		}
		return a.printResult(result, flags.db, true, c.exit(result))
	}
	return cmd
}

func (a *app) resumeCommand() *cobra.Command {
	var step bool
	cmd := &cobra.Command{Use: "resume ID", Short: "Carry on a run that was paused, or whose process died"}
	cmd.Flags().BoolVar(&step, "step", false, "pause again after one step")
	return a.controlCommand(cmd, control{request: func(ctx context.Context, g steerer, run *graph.Result) (*graph.Result, error) {
		if step {
			return g.Step(ctx, run.ID)
		}
		return g.Resume(ctx, run.ID)
	}})
}

func (a *app) pauseCommand() *cobra.Command {
	return a.controlCommand(&cobra.Command{Use: "pause ID", Short: "Suspend a run once its attempts in flight have returned"}, control{
		signal: graph.SignalPause,
		request: func(ctx context.Context, g steerer, run *graph.Result) (*graph.Result, error) {
			return g.Pause(ctx, run.ID)
		},
		exit: func(*graph.Result) error { return nil },
	})
}

func (a *app) cancelCommand() *cobra.Command {
	return a.controlCommand(&cobra.Command{Use: "cancel ID", Short: "End a run, and undo its steps"}, control{
		signal: graph.SignalCancel,
		request: func(ctx context.Context, g steerer, run *graph.Result) (*graph.Result, error) {
			return g.Cancel(ctx, run.ID)
		},
		exit: undoOutcome,
	})
}

func (a *app) rollbackCommand() *cobra.Command {
	return a.controlCommand(&cobra.Command{Use: "rollback ID", Short: "Undo what a finished run left in place"}, control{
		request: func(ctx context.Context, g steerer, run *graph.Result) (*graph.Result, error) {
			after, err := g.Rollback(ctx, run.ID)
			if err == nil && len(after.Compensated) == len(run.Compensated) && len(after.UndoFailed) == 0 {
				page{a.stderr}.linef("nothing was left to undo; the steps that reached a goal stay")
			}
			return after, err
		},
		exit: undoOutcome,
	})
}
