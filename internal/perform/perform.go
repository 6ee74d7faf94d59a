package perform

import (
	"context"
	"fmt"
	"time"

	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/internal/engine"
)

// Performer carries out commands. It is safe for concurrent use.
type Performer struct {
	Planner
	Rules   *engine.Rules
	Sensors []func(context.Context, goap.State) (goap.State, error)
	Guards  []func(context.Context, string, goap.State) error
	// Grace is how long to wait for a function to return once its context has ended. Zero means [DefaultGrace].
	Grace time.Duration
	// Stored says that whatever enters the state must survive JSON.
	Stored bool
}

// DefaultGrace is the default of [Performer.Grace].
const DefaultGrace = 5 * time.Second

// Do carries out one command and returns its answer. The end of ctx cuts short all but Reconcile and Compensate.
func (p *Performer) Do(ctx context.Context, command engine.Command) engine.Input {
	switch c := command.(type) {
	case engine.FindPlan:
		return p.FindPlan(ctx, c)
	case engine.Sense:
		return p.sense(ctx, c)
	case engine.Guard:
		return p.guard(ctx, c)
	case engine.Execute:
		return p.execute(ctx, c.Call)
	case engine.Reconcile:
		return p.reconcile(context.WithoutCancel(ctx), c.Call)
	case engine.Compensate:
		return p.compensate(context.WithoutCancel(ctx), c.Call)
	}
	panic(fmt.Sprintf("perform: unknown command %T", command))
}
