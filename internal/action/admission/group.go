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

	places keeper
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

// A Call is one that is being made under a permit.
type Call struct {
	Permit Permit
	// Expected says that a failure would show nothing of the provider's health.
	Expected bool

	group *Group
	began time.Time
}

// Begin is for a permit that may have been long on its way. If its place may have run out, or its call would bunch with
// later ones, it is asked for again. Begin reports false if the group then gives none.
func (g *Group) Begin(ctx context.Context, permit Permit) (Call, bool) {
	now, fresh := time.Now(), Lease/5
	if g.Settings.Calls > 0 {
		fresh = min(fresh, g.Settings.Per/slack)
	}
	if now.Sub(permit.At) <= fresh {
		return g.begin(permit, now), true
	}
	reply, err := g.Apply(context.WithoutCancel(ctx), Op{Verb: Confirm, Permit: permit})
	if err != nil || reply.Wait != "" {
		return Call{}, false
	}
	return g.begin(reply.Permit, time.Now()), true
}

// BeginNow is for a permit that has just been given.
func (g *Group) BeginNow(permit Permit) Call { return g.begin(permit, permit.At) }

// LongestAhead is the longest that [Group.BeginAhead] waits.
const LongestAhead = 5 * time.Second

// BeginAhead waits for the next call that the rate allows, ahead of the queue and whatever the breaker says. It is for
// undos and reconciles, which nothing cuts short. So where the wait would be long it begins none, and returns when to ask
// again. If the group cannot be reached, the call goes ahead.
func (g *Group) BeginAhead(ctx context.Context) (_ Call, again time.Time) {
	reply, _ := g.Apply(ctx, Op{Verb: Reserve, For: LongestAhead})
	if reply.Wait != "" {
		return Call{}, reply.Again
	}
	time.Sleep(time.Until(reply.Permit.At))
	call := g.begin(reply.Permit, time.Now())
	call.Expected = true
	return call, time.Time{}
}

func (g *Group) begin(permit Permit, now time.Time) Call {
	call := Call{Permit: permit, group: g, began: now}
	if permit.ID != 0 {
		g.places.hold(g, permit.ID)
	}
	return call
}

// End reports the call's error, or nil, and returns what that showed. A call that the end of ctx cut short shows nothing.
// If the report cannot be stored, the call's place runs out by itself.
func (c *Call) End(ctx context.Context, err error) Result {
	if c.Permit.ID != 0 {
		c.group.places.release(c.Permit.ID)
	}
	result, retryAfter := c.group.Judge(err)
	if result == Failed && (c.Expected || ctx.Err() != nil) {
		result = Inconclusive
	}
	if ctx.Err() != nil {
		ctx = context.WithoutCancel(ctx)
	}
	_, _ = c.group.Apply(ctx, Op{Verb: Done, Permit: c.Permit, Began: c.began, Result: result, RetryAfter: retryAfter})
	return result
}
