package saga

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/goapher/goapher/qos"
)

// Config holds the settings of a [Log].
type Config struct {
	Pairs []Pair
	// Undo calls the action that undoes a step. It may be called again with the same Key, and must then do no harm.
	Undo func(context.Context, Undo) error
	// Qos says how an undo is retried; it is always taken to be idempotent. The zero value means five attempts.
	// Under qos.ExhaustedAbort, the first undo that fails ends the rollback, and the steps that are left are kept.
	Qos qos.ActionQos
	// Extract, if set, is asked for the arguments of an undo where the log cannot tell them: a model, say.
	Extract func(ctx context.Context, step Step, pair Pair) (map[string]any, error)
	// Store keeps the log. Without one it lasts as long as the process.
	Store Store
}

// A Pair says which action undoes another. The undo's arguments come from Args or else Schema. With neither, they
// come from the id that the call returned, provided that there is just one.
type Pair struct {
	Action, Undo string
	// Mutual says that each undoes the other, as with lock and unlock. Where a call of either returns no id, its undo
	// gets the call's own parameters.
	Mutual bool

	// Args returns the undo's arguments.
	Args func(Step) (map[string]any, error)
	// Schema gives each of the undo's arguments as a path into the step: "result.booking.id", "result.seats[0]" or
	// "params.user". A result that is JSON text is looked into.
	Schema map[string]string
	// Params names the arguments that the undo needs, where they are known but Schema is not. Each is looked for by
	// its name, in the result and then in the call's parameters.
	Params []string
}

// Undo is one call that undoes a step.
type Undo struct {
	Action string
	Args   map[string]any
	// Key is the same each time that this undo is called, also after a restart.
	Key  string
	Step Step
}

// A Store keeps the steps of one log. The log calls it from one goroutine at a time.
type Store interface {
	// Load returns the steps in the order of their ids.
	Load(ctx context.Context) ([]Step, error)
	// Save stores steps, all or none, each in place of the one with its id.
	Save(ctx context.Context, steps ...Step) error
}

const defaultUndoAttempts = 5

// pairsByAction checks cfg, and returns its pairs with the mutual ones in both directions.
func (cfg Config) pairsByAction() (map[string]Pair, error) {
	pairs, errs := map[string]Pair{}, []error{cfg.Qos.Validate()}
	add := func(pair Pair) {
		if other, taken := pairs[pair.Action]; taken && other.Undo != pair.Undo {
			errs = append(errs, fmt.Errorf("%q is undone by both %q and %q", pair.Action, other.Undo, pair.Undo))
		}
		pairs[pair.Action] = pair
	}
	for _, pair := range cfg.Pairs {
		if pair.Mutual {
			pair.Action, pair.Undo = pair.Undo, pair.Action
			add(pair) // first, so that a pair which spells this direction out replaces it
		}
	}
	for i, pair := range cfg.Pairs {
		if pair.Action == "" || pair.Undo == "" {
			errs = append(errs, fmt.Errorf("pair %d needs both an Action and an Undo", i+1))
		}
		for _, name := range slices.Sorted(maps.Keys(pair.Schema)) {
			if _, err := parsePath(pair.Schema[name]); err != nil {
				errs = append(errs, fmt.Errorf("the schema of %q, argument %q: %w", pair.Action, name, err))
			}
		}
		add(pair)
	}
	if len(pairs) > 0 && cfg.Undo == nil {
		errs = append(errs, errors.New("there are pairs, but no Config.Undo to call them"))
	}
	return pairs, errors.Join(errs...)
}
