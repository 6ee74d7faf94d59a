package admission

import (
	"context"
	"time"
)

// A Group is one process's way to a group. It is safe for concurrent use.
type Group struct {
	Name     string
	Settings Settings
	// Since is when the process began to use it.
	Since   time.Time
	Backend Backend
	// Judge says what the error of a call, or nil, shows of the provider, and how long that asked to be left alone.
	Judge func(error) (Result, time.Duration)
}

// A Handle lets an exported type hold a group without exporting it. A qos.Group embeds one.
type Handle struct{ g *Group }

func (h Handle) group() *Group { return h.g }

// HandleOf returns a handle on a group.
func HandleOf(g *Group) Handle { return Handle{g} }

// GroupOf returns the group of whatever embeds a [Handle].
func GroupOf(h interface{ group() *Group }) *Group { return h.group() }

// Apply sends an operation, with the process's settings.
func (g *Group) Apply(ctx context.Context, op Op) (Reply, error) {
	op.Settings, op.Since = g.Settings, g.Since
	return g.Backend.Apply(ctx, g.Name, op)
}

// Confirm returns a permit that is good now, or false if the group would no longer give one. It asks only about one that
// was so long on its way to its call that its place may have run out, or that the call would bunch with later ones.
func (g *Group) Confirm(ctx context.Context, permit Permit) (Permit, bool) {
	fresh := Lease / 5
	if g.Settings.Calls > 0 {
		fresh = min(fresh, g.Settings.Per/slack)
	}
	if time.Since(permit.At) <= fresh {
		return permit, true
	}
	reply, err := g.Apply(ctx, Op{Verb: Confirm, Permit: permit})
	return reply.Permit, err == nil && reply.Wait == ""
}

// A Call is one that is being made under a permit.
type Call struct {
	// Expected says that a failure would show nothing of the provider's health.
	Expected bool

	group  *Group
	permit Permit
	began  time.Time
	stop   func()
}

// Begin keeps a permit's place until [Call.End]. In memory that needs no renewal, since the place dies with its process.
func (g *Group) Begin(ctx context.Context, permit Permit) Call {
	call := Call{group: g, permit: permit}
	if g.Settings.Calls > 0 {
		call.began = time.Now()
	}
	if permit.ID == 0 {
		return call
	}
	if _, inMemory := g.Backend.(*Memory); inMemory {
		const century = 100 * 365 * 24 * time.Hour
		_, _ = g.Apply(ctx, Op{Verb: Renew, Permit: permit, For: century})
		return call
	}
	ctx, call.stop = context.WithCancel(context.WithoutCancel(ctx))
	go func() {
		for ticks := time.Tick(Lease / 4); ; {
			select {
			case <-ticks:
				_, _ = g.Apply(ctx, Op{Verb: Renew, Permit: permit, For: Lease}) // the next may succeed
			case <-ctx.Done():
				return
			}
		}
	}()
	return call
}

// End reports the call's error, or nil, and returns what that showed. A call that the end of ctx cut short shows nothing.
// If the report cannot be stored, the call's place runs out by itself.
func (c Call) End(ctx context.Context, err error) Result {
	if c.stop != nil {
		c.stop()
	}
	result, retryAfter := c.group.Judge(err)
	if result == Failed && (c.Expected || ctx.Err() != nil) {
		result = Inconclusive
	}
	if ctx.Err() != nil {
		ctx = context.WithoutCancel(ctx)
	}
	_, _ = c.group.Apply(ctx, Op{Verb: Done, Permit: c.permit, Began: c.began, Result: result, RetryAfter: retryAfter})
	return result
}

// BeginAhead waits for the next call that the rate allows, ahead of the queue and whatever the breaker says. It is for
// undos and reconciles, which nothing cuts short. If the group cannot be reached, the call goes ahead.
func (g *Group) BeginAhead(ctx context.Context) Call {
	reply, _ := g.Apply(ctx, Op{Verb: Reserve})
	time.Sleep(time.Until(reply.Permit.At))
	call := g.Begin(ctx, reply.Permit)
	call.Expected = true
	return call
}
