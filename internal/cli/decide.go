package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/goapher/goapher/graph"
)

func (a *app) approveCommand() *cobra.Command {
	var set []string
	cmd := &cobra.Command{Use: "approve ID", Short: "Allow the step that awaits approval, and carry the run on"}
	cmd.Flags().StringArrayVar(&set, "set", nil, "put a value in the state: `KEY=VALUE` (repeatable)")
	return a.controlCommand(cmd, control{request: func(ctx context.Context, g steerer, run *graph.Result) (*graph.Result, error) {
		values, err := a.assignments(set, run.State)
		if err != nil {
			return nil, err
		}
		return g.Approve(ctx, run.ID, values)
	}})
}

func (a *app) denyCommand() *cobra.Command {
	var reason string
	cmd := &cobra.Command{Use: "deny ID", Short: "Ban the action that awaits approval, and carry the run on"}
	cmd.Flags().StringVar(&reason, "reason", "", "say why, for the journal")
	return a.controlCommand(cmd, control{request: func(ctx context.Context, g steerer, run *graph.Result) (*graph.Result, error) {
		return g.Deny(ctx, run.ID, reason)
	}})
}

func (a *app) resolveCommand() *cobra.Command {
	var (
		applied, notApplied bool
		set                 []string
	)
	cmd := &cobra.Command{
		Use:     "resolve ID (--applied | --not-applied)",
		Short:   "Say whether the step that is in doubt happened, and carry the run on",
		Example: "  goapher resolve order-17 --applied --set charge_id=ch_42\n  goapher resolve order-17 --not-applied",
	}
	cmd.Flags().BoolVar(&applied, "applied", false, "it happened")
	cmd.Flags().BoolVar(&notApplied, "not-applied", false, "it did not happen")
	cmd.Flags().StringArrayVar(&set, "set", nil, "give a value that the step would have returned: `KEY=VALUE` (repeatable)")
	cmd.MarkFlagsOneRequired("applied", "not-applied")
	cmd.MarkFlagsMutuallyExclusive("applied", "not-applied")
	cmd.MarkFlagsMutuallyExclusive("set", "not-applied")
	return a.controlCommand(cmd, control{request: func(ctx context.Context, g steerer, run *graph.Result) (*graph.Result, error) {
		output, err := a.assignments(set, run.State)
		if err != nil {
			return nil, err
		}
		happened := applied || cmd.Flags().Changed("not-applied") && !notApplied
		return g.Resolve(ctx, run.ID, graph.Resolution{Applied: happened, Output: output})
	}})
}
