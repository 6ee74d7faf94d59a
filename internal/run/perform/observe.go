package perform

import (
	"context"
	"maps"

	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/internal/run/engine"
	"github.com/goapher/goapher/qos"
)

// sense reads the sensors in order, each seeing what those before it read. If one fails, none counts.
func (p *Performer) sense(ctx context.Context, c engine.Sense) engine.SenseAnswer {
	if ScopeOf(ctx) == nil { // inside an action, what a sensor spends is that action's
		ctx = NewScope(ctx, engine.Call{Run: c.Run})
	}
	seen := c.State.Clone()
	for _, sensor := range p.sensors {
		own := seen.Clone()
		r := call(ctx, 0, p.grace, func(ctx context.Context) (goap.State, error) { return sensor(ctx, own) })
		if r.err != nil {
			return engine.SenseAnswer{Fault: Fault(qos.ActionQos{}, r.err)}
		}
		maps.Copy(seen, r.value)
	}
	changes := engine.Changed(c.State, seen)
	if err := p.Rules.CheckValues(c.State, changes); err != nil {
		return engine.SenseAnswer{Fault: Fault(qos.ActionQos{}, err)}
	}
	if p.stored {
		if err := p.keepStorable(c.State, changes); err != nil {
			return engine.SenseAnswer{Fault: Fault(qos.ActionQos{}, qos.Permanent(err))}
		}
	}
	return engine.SenseAnswer{Changes: changes}
}

func (p *Performer) guard(ctx context.Context, c engine.Guard) engine.GuardAnswer {
	for _, guard := range p.guards {
		own := c.State.Clone()
		r := call(ctx, 0, p.grace, func(ctx context.Context) (struct{}, error) { return struct{}{}, guard(ctx, c.Action, own) })
		if r.err != nil {
			return engine.GuardAnswer{Veto: Fault(qos.ActionQos{}, r.err)}
		}
	}
	return engine.GuardAnswer{}
}
