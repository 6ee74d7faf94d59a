package cli

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"

	"github.com/goapher/goapher/domain"
	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/graph/event"
	"github.com/goapher/goapher/internal/text/phrase"
	"github.com/goapher/goapher/internal/text/printable"
	"github.com/goapher/goapher/tune"
)

// evidence is the flags that name recorded runs, from which faults, durations and chances are fitted.
type evidence struct {
	stored   bool
	db       database
	cluster  cluster
	journals []string
}

const (
	// maxFittedRuns is how many of the newest stored runs are read.
	maxFittedRuns = 10_000
	// fitReaders is how many of them are read at once, since each may be a call to a server.
	fitReaders = 8
	// fewAttempts is how many attempts a fitted profile should rest on, at least.
	fewAttempts = 30
)

func (e *evidence) attach(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&e.stored, "fit", false, "estimate faults, durations and chances from the domain's stored runs")
	cmd.Flags().StringArrayVar(&e.journals, "fit-from", nil, "estimate faults, durations and chances from the exported runs in this JSONL `FILE` (repeatable)")
	e.db.attach(cmd)
	e.cluster.attach(cmd)
}

// fit replaces the faults of each action of dom that the recorded runs have attempted. Where dom has durations or chances, it
// replaces those too; elsewhere they would change which plans a run may follow.
func (e *evidence) fit(ctx context.Context, a *app, dom *domain.Domain) (fitted tune.Fitted, err error) {
	if e.db.flag != "" && !e.stored {
		return fitted, errors.New("--db is read only with --fit")
	}
	if e.cluster.chosen() && !e.stored {
		return fitted, errors.New("--temporal is read only with --fit")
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
	if slices.ContainsFunc(dom.Actions, func(a goap.ActionSpec) bool { return a.Duration > 0 }) {
		dom.Actions = fitted.WithDurations(dom.Actions)
	}
	if slices.ContainsFunc(dom.Actions, hasChances) {
		dom.Actions = fitted.WithChances(dom.Actions)
	}
	dom.Faults = dom.Faults.Updated(dom.Actions, fitted.Model)
	if dom.Config.Planning.SuccessRates != nil {
		dom.Config.Planning.SuccessRates, err = dom.Faults.SuccessRates(dom.Actions)
	}
	return fitted, err
}

func hasChances(a goap.ActionSpec) bool {
	for _, effect := range a.Effects {
		if outcome, ok := effect.(goap.Outcome); ok {
			if _, given := outcome.Chance(nil); given {
				return true
			}
		}
	}
	return false
}

// fitForPlan is fit that gives durations and chances to a domain without any too, and says what they are.
func (e *evidence) fitForPlan(ctx context.Context, a *app, dom *domain.Domain) error {
	fitted, err := e.fit(ctx, a, dom)
	if err != nil {
		return err
	}
	dom.Actions = fitted.WithChances(fitted.WithDurations(dom.Actions))
	defer writeChances(page{a.stderr}, fitted)
	for _, action := range slices.Sorted(maps.Keys(fitted.Durations)) {
		page{a.stderr}.linef("%s duration: %s", fittedTo(action, fitted.Attempts[action]), phrase.Span(fitted.Durations[action]))
	}
	return nil
}

func (e *evidence) read(ctx context.Context, a *app, name string) (entries []event.Entry, _ error) {
	for _, path := range e.journals {
		journal, err := a.readJournal(path)
		if err != nil {
			return nil, err
		}
		entries = append(entries, finishedAttempts(journal)...)
	}
	if !e.stored {
		return entries, nil
	}
	stored, err := e.readStored(ctx, name)
	return append(entries, stored...), err
}

// readStored returns the attempts of a domain's stored runs, those that were sub-goals of another's too.
func (e *evidence) readStored(ctx context.Context, name string) ([]event.Entry, error) {
	store, err := openArchive(ctx, e.db, e.cluster)
	if err != nil {
		return nil, err
	}
	defer store.Close()
	runs, err := store.List(ctx, graph.Filter{Name: name, Children: true, Limit: maxFittedRuns})
	if err != nil {
		return nil, err
	}
	attempts := make([][]event.Entry, len(runs))
	readers, ctx := errgroup.WithContext(ctx)
	readers.SetLimit(fitReaders)
	for i, run := range runs {
		readers.Go(func() error {
			journal, err := store.Journal(ctx, run.ID)
			if errors.Is(err, graph.ErrNotFound) { // it may have been pruned since
				return nil
			}
			attempts[i] = finishedAttempts(journal)
			return err
		})
	}
	err = readers.Wait()
	return slices.Concat(attempts...), err
}

// finishedAttempts copies what a fit needs, so that the rest of the journal can leave memory.
func finishedAttempts(journal []event.Entry) (attempts []event.Entry) {
	for _, entry := range journal {
		if _, finished := entry.Event.(event.AttemptFinished); finished {
			attempts = append(attempts, entry)
		} else if e, completed := entry.Event.(event.Completed); completed && len(e.Found) > 0 {
			found := event.Completed{Action: e.Action, Found: e.Found, Changes: goap.State{}}
			for _, key := range e.Found {
				found.Changes[key] = e.Changes[key]
			}
			entry.Event = found
			attempts = append(attempts, entry)
		}
	}
	return attempts
}

func writeChances(p page, fitted tune.Fitted) {
	for _, c := range fitted.Chances {
		p.linef("%s %s: %v", fittedTo(c.Action, c.Steps), c.Key, c.Outcome)
	}
}

func writeFitted(p page, fitted tune.Fitted) {
	defer writeChances(p, fitted)
	for _, action := range slices.Sorted(maps.Keys(fitted.Model)) {
		p.linef("%s", fittedTo(action, fitted.Attempts[action]))
		p.linef("  faults: %v", fitted.Model[action])
	}
	if len(fitted.Model) > 0 {
		p.linef("")
	}
}

func fittedTo(action string, attempts int) string {
	var caveat string
	if attempts < fewAttempts {
		caveat = ", too few to rely on"
	}
	return fmt.Sprintf("%s, fitted to %s%s:", action, printable.Count(attempts, "attempt"), caveat)
}
