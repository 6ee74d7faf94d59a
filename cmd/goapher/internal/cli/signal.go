package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/goapher/goapher/domain"
	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/graph"
)

func (a *app) signalCommand() *cobra.Command {
	var e graph.Event
	cmd := &cobra.Command{
		Use:   "signal ID EVENT",
		Short: "Send a run an event, and carry it on",
		Long: `Send a run an event, and carry it on if it was waiting for that. An event that comes
early is kept for its wait. If another process is driving the run, that acts on it.`,
		Example: "  goapher signal order-17 paid --set receipt=R-9 --event-id evt_1",
	}
	set := cmd.Flags().StringArray("set", nil, "give a value that the waiting action returns: `KEY=VALUE` (repeatable)")
	cmd.Flags().StringVar(&e.ID, "event-id", "", "identify the event, so that sending it again does nothing")
	a.controlCommand(cmd, control{
		check: func(dom *domain.Domain) error {
			return errors.Join(checkSecrets(dom, *set), dom.CheckSecrets(goap.State{"--event-id": e.ID}))
		},
		request: func(ctx context.Context, g steerer, run *graph.Result) (_ *graph.Result, err error) {
			if e.Values, err = a.assignments(*set, run.State, nil); err != nil {
				return nil, err
			}
			result, err := g.Signal(ctx, run.ID, e)
			if result != nil && err != nil {
				err = fmt.Errorf("the event is stored, but the run could not be carried on: %w", err)
			}
			if err == nil && result.Status == graph.Running {
				page{a.stderr}.linef("the event is stored, and another process carries the run on")
			}
			return result, err
		},
		exit: func(r *graph.Result) error {
			if r.Status == graph.Running || r.Status == graph.Pending { // it is up to another process
				return nil
			}
			return outcome(r)
		},
	})
	cmd.Args = func(cmd *cobra.Command, args []string) error {
		if len(args) != 2 {
			return withUsageHint(cmd, fmt.Errorf("want the id of a run and the name of an event, got %d arguments", len(args)))
		}
		e.Name = args[1]
		return nil
	}
	return cmd
}

// A waitFlag is --wait.
type waitFlag struct{ set bool }

func addWaitFlag(cmd *cobra.Command) *waitFlag {
	var w waitFlag
	cmd.Flags().BoolVar(&w.set, "wait", false, "stay while the run waits for an event, in place of exiting with 3")
	cmd.MarkFlagsMutuallyExclusive("wait", "step")
	return &w
}

// A waiter stays with a run while it waits for events.
type waiter interface {
	Wait(ctx context.Context, id string) (*graph.Result, error)
}

// after returns what takes the end of a request, and stays with the run if that was asked for.
func (w *waitFlag) after(ctx context.Context, g waiter) func(*graph.Result, error) (*graph.Result, error) {
	return func(result *graph.Result, err error) (*graph.Result, error) {
		if w.set && result != nil && result.Status == graph.Waiting {
			return g.Wait(ctx, result.ID)
		}
		return result, err
	}
}
