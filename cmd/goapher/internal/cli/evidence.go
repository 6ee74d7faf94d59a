package cli

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/spf13/cobra"

	"github.com/goapher/goapher/domain"
	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/graph/event"
	"github.com/goapher/goapher/internal/text/printable"
	"github.com/goapher/goapher/tune"
)

// evidence is the flags that name recorded runs, from which faults are fitted.
type evidence struct {
	stored   bool
	db       database
	journals []string
}

const (
	// maxFittedRuns is how many of the newest stored runs are read.
	maxFittedRuns = 10_000
	// fewAttempts is how many attempts a fitted profile should rest on, at least.
	fewAttempts = 30
)

func (e *evidence) attach(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&e.stored, "fit", false, "estimate the faults from the domain's stored runs")
	cmd.Flags().StringArrayVar(&e.journals, "fit-from", nil, "estimate the faults from the exported runs in this JSONL `FILE` (repeatable)")
	e.db.attach(cmd)
}

// fit replaces the faults of each action of dom that the recorded runs have attempted.
func (e *evidence) fit(ctx context.Context, a *app, dom *domain.Domain) (fitted tune.Fitted, err error) {
	if e.db.flag != "" && !e.stored {
		return fitted, errors.New("--db is read only with --fit")
	}
	if !e.stored && len(e.journals) == 0 {
		return fitted, nil
	}
	fitted, err = unlessInterrupted(a, func() (tune.Fitted, error) {
		entries, err := e.read(ctx, a, dom.Name)
		return tune.Fit(dom.Actions, entries), err
	})
	if err != nil {
		return fitted, err
	}
	if len(fitted.Model) == 0 {
		return fitted, fmt.Errorf("there is nothing to fit: no recorded run has attempted an action of %q", dom.Name)
	}
	dom.Faults = dom.Faults.Updated(dom.Actions, fitted.Model)
	if dom.Config.Planning.SuccessRates != nil {
		dom.Config.Planning.SuccessRates, err = dom.Faults.SuccessRates(dom.Actions)
	}
	return fitted, err
}

func (e *evidence) read(ctx context.Context, a *app, name string) (entries []event.Entry, _ error) {
	keep := func(journal []event.Entry) {
		entries = append(entries, slices.DeleteFunc(journal, func(e event.Entry) bool {
			_, attempt := e.Event.(event.AttemptFinished)
			return !attempt
		})...)
	}
	for _, path := range e.journals {
		journal, err := a.readJournal(path)
		if err != nil {
			return nil, err
		}
		keep(journal)
	}
	if !e.stored {
		return entries, nil
	}
	store, err := e.db.open(ctx)
	if err != nil {
		return nil, err
	}
	defer store.Close()
	runs, err := store.List(ctx, graph.Filter{Name: name, Limit: maxFittedRuns})
	for _, run := range runs {
		journal, err := store.Journal(ctx, run.ID)
		if err != nil && !errors.Is(err, graph.ErrNotFound) { // it may have been pruned since
			return nil, err
		}
		keep(journal)
	}
	return entries, err
}

func writeFitted(p page, fitted tune.Fitted) {
	for _, action := range slices.Sorted(maps.Keys(fitted.Model)) {
		n, caveat := fitted.Attempts[action], ""
		if n < fewAttempts {
			caveat = ", too few to rely on"
		}
		p.linef("%s, fitted to %s%s:", action, printable.Count(n, "attempt"), caveat)
		p.linef("  faults: %v", fitted.Model[action])
	}
	if len(fitted.Model) > 0 {
		p.linef("")
	}
}
