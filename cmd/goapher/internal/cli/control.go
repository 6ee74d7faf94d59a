package cli

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/goapher/goapher/domain"
	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/graph"
)

// A steerer is a *graph.Graph, or the client of a Temporal cluster.
type steerer interface {
	ResumeWith(ctx context.Context, id string, values goap.State) (*graph.Result, error)
	Step(ctx context.Context, id string) (*graph.Result, error)
	Pause(ctx context.Context, id string) (*graph.Result, error)
	Cancel(ctx context.Context, id string) (*graph.Result, error)
	Rollback(ctx context.Context, id string) (*graph.Result, error)
	Retry(ctx context.Context, id string) (*graph.Result, error)
	Dismiss(ctx context.Context, id string) (*graph.Result, error)
	Answer(ctx context.Context, id string, a graph.Answer) (*graph.Result, error)
	Signal(ctx context.Context, id string, e graph.Event) (*graph.Result, error)
	waiter
}

// A control is a command that makes a request of a stored run.
type control struct {
	request func(ctx context.Context, g steerer, run *graph.Result) (*graph.Result, error)
	// check, if set, may refuse the request by the run's domain, before it is made.
	check func(*domain.Domain) error
	// signal, if set, makes the request of a run that is being driven. That needs no domain file.
	signal graph.Signal
	// passive says that the request runs nothing, and so needs no domain file either.
	passive bool
	// exit is the exit status for the result. Nil means [outcome].
	exit func(*graph.Result) error
}

func (a *app) controlCommand(cmd *cobra.Command, c control) *cobra.Command {
	var flags drive
	var file, by string
	flags.attachPlace(a, cmd)
	flags.db.takeOneRun(cmd)
	if !c.passive && c.signal != graph.SignalPause {
		flags.attachRules(cmd)
	}
	if !c.passive {
		cmd.Flags().StringVar(&file, "file", "", "take the actions from `FILE` (default: the file that the run began with)")
	}
	cmd.Flags().StringVar(&by, "by", "", "record `NAME` in the run's history as who asked")
	cmd.MarkFlagsMutuallyExclusive("by", "temporal")
	if c.exit == nil {
		c.exit = outcome
	}
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		ctx, id := underCaller(cmd.Context()), args[0]
		if flags.cluster.chosen() {
			return a.controlOnTemporal(ctx, flags, id, file, c)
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
			told, err := store.Signal(ctx, id, c.signal)
			if err == nil && !told && !run.ParkedUntil.IsZero() && file == "" {
				told, err = c.tellWorker(ctx, store, run)
			}
			if err != nil || told {
				return cmp.Or(err, a.print(run, func(p page) { p.linef("run %s: its driver has been told to %s it", id, cmd.Name()) }))
			}
		}

		s := session{&domain.Domain{}, a, flags.progress(a)}
		if !c.passive {
			if s, err = flags.prepareFor(a, store, run, file); err != nil {
				return err
			}
		}
		if c.check != nil {
			if err := c.check(s.Domain); err != nil {
				return err
			}
		}
		s.Config.Store = store
		result, err := s.carry(ctx, func(g *graph.Graph) (*graph.Result, error) { return c.request(ctx, g.By(by), run) })
		if err != nil {
			return err
		}
		return a.printResult(result, flags.db, true, c.exit(result))
	}
	return cmd
}

// workerPatience is how long a server or a worker has to take a request of a run that it parked. It looks about once a second.
const workerPatience = 3 * time.Second

// tellWorker leaves the request for whoever parked a run, since the undos may need that process's environment. It
// reports false if the request is to be carried out here after all: nobody took it, and the run has a file.
func (c control) tellWorker(ctx context.Context, store graph.Store, run *graph.Result) (told bool, err error) {
	noActions, err := graph.New(nil, graph.Config{Store: store})
	if err != nil {
		return false, err
	}
	if _, err := c.request(ctx, noActions, run); err != nil || run.Source == "" {
		return err == nil, err
	}
	for poll, timeout := time.Tick(50*time.Millisecond), time.After(workerPatience); ; {
		if now, err := graph.Load(ctx, store, run.ID); err != nil || !now.ParkedUntil.Equal(run.ParkedUntil) {
			return err == nil, err
		}
		select {
		case <-poll:
		case <-timeout:
			return false, nil
		}
	}
}

// prepareFor loads the domain of a stored run: from file, or else from where the run began.
//
// In a shared store a domain is known by its name. The run may have begun on another machine, where the same path held
// another domain.
func (d *drive) prepareFor(a *app, store graph.Store, run *graph.Result, file string) (session, error) {
	file = cmp.Or(file, run.Source)
	if file == "" {
		return session{}, fmt.Errorf("run %q did not come from a file: steer it from the program or server that began it, or name a domain with --file", run.ID)
	}
	s, err := d.prepare(a, file, source{})
	if err != nil {
		return s, fmt.Errorf("%w\nrun %q needs its domain file; if that has moved, give --file", err, run.ID)
	}
	if _, shared := store.(graph.SharedStore); shared && s.Name != run.Name {
		return s, fmt.Errorf("run %q is a run of %q, but %s has the domain %q: give the file of %[2]q with --file", run.ID, run.Name, file, s.Name)
	}
	return s, nil
}

func (a *app) resumeCommand() *cobra.Command {
	var step bool
	cmd := &cobra.Command{Use: "resume ID", Short: "Carry on a run that was paused, or whose process died"}
	cmd.Flags().BoolVar(&step, "step", false, "pause again after one step")
	set := cmd.Flags().StringArray("set", nil, "give a value to a run that is paused for want of a plan: `KEY=VALUE` (repeatable)")
	wait := addWaitFlag(cmd)
	cmd.MarkFlagsMutuallyExclusive("set", "step")
	check := func(dom *domain.Domain) error { return checkSecrets(dom, *set) }
	return a.controlCommand(cmd, control{check: check, request: func(ctx context.Context, g steerer, run *graph.Result) (*graph.Result, error) {
		if step {
			return g.Step(ctx, run.ID)
		}
		values, err := a.assignments(*set, run.State, nil)
		if err != nil {
			return nil, err
		}
		for key := range values {
			if slices.Contains(*set, key+"=null") { // also where it holds text, as most outcomes do
				values[key] = nil
			}
		}
		if wait.set && len(values) == 0 {
			return g.Wait(ctx, run.ID)
		}
		return wait.after(ctx, g)(g.ResumeWith(ctx, run.ID, values))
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
			if err == nil && len(after.Compensated) == len(run.Compensated) && !after.NeedsAttention {
				page{a.stderr}.linef("nothing was left to undo; the steps that reached a goal stay")
			}
			return after, err
		},
		exit: undoOutcome,
	})
}

func (a *app) dismissCommand() *cobra.Command {
	return a.controlCommand(&cobra.Command{Use: "dismiss ID", Short: "Mark the failed undos of a finished run as handled"}, control{
		passive: true,
		request: func(ctx context.Context, g steerer, run *graph.Result) (*graph.Result, error) {
			after, err := g.Dismiss(ctx, run.ID)
			if err == nil && !run.NeedsAttention {
				page{a.stderr}.linef("the run needed no attention")
			}
			return after, err
		},
		exit: func(*graph.Result) error { return nil },
	})
}
