package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/goapher/goapher/goals"
	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/graph"
)

func (a *app) runCommand() *cobra.Command {
	var (
		file                  = source{starting: true}
		flags                 drive
		ask                   goalRequest
		opts                  graph.RunOptions
		noStore, step, manual bool
		wait                  *waitFlag
	)
	cmd := &cobra.Command{
		Use:   "run FILE",
		Short: "Run the actions until the goal holds",
		Long: `Run the actions until the goal holds. The run is stored as it goes, so it can be
resumed after an interrupt, a crash or a reboot.`,
		Example: "  goapher run deploy.yaml\n  goapher run deploy.yaml --id release-1.4.2 --set version=1.4.2 --json",
		RunE: func(cmd *cobra.Command, args []string) error {
			ctx := underCaller(cmd.Context())
			s, err := flags.prepare(a, args[0], file)
			if err != nil {
				return err
			}
			if err := s.CheckSecrets(goap.State{"--title": opts.Title}); err != nil {
				return err
			}
			a.warnBeforeRun(args[0], file, s.Domain)
			if err := ask.apply(ctx, a, s.Domain); err != nil {
				return err
			}
			opts.Name, opts.Source, s.Config.ManualRollback = s.Name, s.Source, s.Config.ManualRollback || manual
			opts.Title = cmp.Or(opts.Title, s.Title(s.State))
			if flags.cluster.chosen() {
				return a.runOnTemporal(ctx, flags.cluster, s, opts, step, wait)
			}
			if !noStore {
				store, err := flags.db.create(ctx)
				if err != nil {
					return err
				}
				defer store.Close()
				if err := a.checkTaken(ctx, store, opts); err != nil {
					return err
				}
				s.Config.Store, s.shown.announce = store, true
			}

			result, err := s.carry(ctx, func(g *graph.Graph) (*graph.Result, error) { return s.begin(ctx, g, opts, step, wait) })
			if err != nil {
				return err
			}
			return a.printResult(result, flags.db, !noStore, outcome(result))
		},
	}
	file.attach(cmd)
	ask.attach(cmd)
	flags.attach(a, cmd)
	flags.cluster.attachQueue(cmd)
	cmd.Flags().StringVar(&opts.ID, "id", "", "name the run; if it exists, carry it on or print its result (default: random)")
	cmd.Flags().StringVar(&opts.Title, "title", "", "what to call the run in lists (default: from the file's title)")
	cmd.Flags().Uint64Var(&opts.Seed, "seed", 0, "fix the jitter (default: random)")
	cmd.Flags().BoolVar(&step, "step", false, "pause after one step")
	cmd.Flags().BoolVar(&manual, "manual-rollback", false, "leave completed steps in place until goapher rollback")
	cmd.Flags().BoolVar(&noStore, "no-store", false, "store nothing: the run cannot be resumed, and an interrupt rolls it back")
	wait = addWaitFlag(cmd)
	for _, needsStore := range []string{"db", "step", "manual-rollback", "wait"} {
		cmd.MarkFlagsMutuallyExclusive("no-store", needsStore)
	}
	return cmd
}

// A starter begins runs: in this process, or on Temporal.
type starter interface {
	waiter
	Invoke(ctx context.Context, goal goals.Goal, state goap.State, opts ...graph.RunOptions) (*graph.Result, error)
	Submit(ctx context.Context, goal goals.Goal, state goap.State, opts ...graph.RunOptions) (*graph.Result, error)
	Step(ctx context.Context, id string) (*graph.Result, error)
}

// begin takes a run of the domain to its end, or one step on.
func (s session) begin(ctx context.Context, on starter, opts graph.RunOptions, step bool, wait *waitFlag) (*graph.Result, error) {
	if !step {
		return wait.after(ctx, on)(on.Invoke(ctx, s.Goal, s.State, opts))
	}
	submitted, err := on.Submit(ctx, s.Goal, s.State, opts)
	if err != nil {
		return nil, err
	}
	return on.Step(ctx, submitted.ID)
}

// checkTaken says so where an id names a stored run, and refuses one that belongs to another domain.
func (a *app) checkTaken(ctx context.Context, runs archive, opts graph.RunOptions) error {
	if opts.ID == "" {
		return nil
	}
	journal, err := runs.Journal(ctx, opts.ID)
	if errors.Is(err, graph.ErrNotFound) {
		return nil
	}
	if err != nil {
		return err
	}
	switch stored, err := graph.Replay(journal); {
	case err != nil:
		return err
	case stored.Name != opts.Name:
		return fmt.Errorf("run %q is a run of %q, not of %q: choose another --id", opts.ID, stored.Name, opts.Name)
	case stored.Status.Final():
		page{a.stderr}.linef("run %s has ended already, and is not run again", opts.ID)
	}
	return nil
}
