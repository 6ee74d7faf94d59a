package cli

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/goapher/goapher/graph"
)

func (a *app) runCommand() *cobra.Command {
	var (
		file     source
		watching watch
		opts     graph.RunOptions
		parallel int
	)
	cmd := &cobra.Command{
		Use:     "run FILE",
		Short:   "Run the actions until the goal holds",
		Example: "  goapher run deploy.yaml\n  goapher run deploy.yaml --set version=1.4.2 --json",
		RunE: func(cmd *cobra.Command, args []string) error {
			if parallel < 0 {
				return errors.New("--parallel must not be negative")
			}
			shown := watching.progress(a)
			file.output = shown.commandOutput()
			dom, err := a.load(args[0], file)
			if err != nil {
				return err
			}
			if err := dom.Runnable(); err != nil {
				return err
			}
			opts.Name = dom.Name
			if args[0] != "-" {
				if opts.Source, err = filepath.Abs(args[0]); err != nil {
					return err
				}
			}
			config := dom.Config
			config.Parallel = cmp.Or(parallel, config.Parallel)
			return a.drive(cmd.Context(), shown, dom.Actions, config, func(ctx context.Context, g *graph.Graph) (*graph.Result, error) {
				return g.Invoke(ctx, dom.Goal, dom.State, opts)
			})
		},
	}
	file.attach(cmd)
	watching.attach(a, cmd)
	cmd.Flags().StringVar(&opts.ID, "id", "", "name the run; its idempotency keys derive from this (default: random)")
	cmd.Flags().Uint64Var(&opts.Seed, "seed", 0, "fix the jitter (default: random)")
	cmd.Flags().IntVar(&parallel, "parallel", 0, "run up to `N` independent steps at once (default: the file's, or 1)")
	return cmd
}
