package pgstore_test

import (
	"context"
	"errors"
	"time"

	"github.com/goapher/goapher/goals"
	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/qos"
)

// The steps of an order, in the order in which it takes them.
const (
	reserve = "reserve" // idempotent; its first attempt fails, and the retry is parked
	charge  = "charge"  // unsafe, with a Reconcile
	confirm = "confirm" // waits for an event
	pack    = "pack"    // a child run, of the next two
	weigh   = "weigh"   // idempotent
	label   = "label"   // unsafe, with a Reconcile
	ship    = "ship"    // unsafe, with no Reconcile
)

func unsafeSteps() []string { return []string{charge, label, ship} }

func reached(step string) goap.Conditions { return goap.Conditions{step: true} }

// receipt is the key that an order has if it believes that an unsafe step happened.
func receipt(step string) string { return step + "_receipt" }

// orderActions gives each unsafe step a dearer, harmless alternative. So every order must reach its goal whatever the
// faults, and its receipts say which way it believes it went.
func orderActions(book ledger) []goap.ActionSpec {
	persistent := qos.ActionQos{MaxAttempts: 100, Idempotent: true, BackoffInitial: time.Millisecond, BackoffMax: time.Millisecond}
	safe := func(step string) goap.ActionSpec {
		return goap.ActionSpec{Name: step, Effects: goap.Effects{step: true}, Qos: persistent, Execute: perform(book, step)}
	}
	unsafe := func(step, after string) goap.ActionSpec {
		spec := safe(step)
		spec.Preconditions, spec.Qos, spec.Cost = reached(after), qos.FireOnce, 1
		return spec
	}
	reconciled := func(spec goap.ActionSpec) goap.ActionSpec {
		spec.Reconcile = func(_ context.Context, s goap.State) (goap.State, bool, error) {
			return goap.State{receipt(spec.Name): true}, book.inquire(s["order"].(string), spec.Name), nil
		}
		return spec
	}
	alternative := func(step, after string) goap.ActionSpec {
		return goap.ActionSpec{
			Name: step + "_by_hand", Preconditions: reached(after), Effects: goap.Effects{step: true}, Qos: persistent, Cost: 9,
			Execute: func(context.Context, goap.State) (goap.State, error) { return goap.State{receipt(step): false}, nil },
		}
	}

	first := safe(reserve)
	first.Execute = func(ctx context.Context, s goap.State) (goap.State, error) {
		if graph.CallFrom(ctx).Attempt == 1 {
			return nil, qos.RetryAfter(errors.New("the depot is busy"), 1200*time.Millisecond)
		}
		return perform(book, reserve)(ctx, s)
	}
	return []goap.ActionSpec{
		first,
		reconciled(unsafe(charge, reserve)), alternative(charge, reserve),
		{Name: confirm, Preconditions: reached(charge), Effects: goap.Effects{confirm: true}, Await: goap.Await{Event: confirm}},
		graph.WithSubgoal(goap.ActionSpec{Name: pack, Preconditions: reached(confirm), Effects: goap.Effects{pack: true}}, graph.Subgoal{
			Actions: []goap.ActionSpec{safe(weigh), reconciled(unsafe(label, weigh)), alternative(label, weigh)},
			Goal:    goals.GoalSpec{Conditions: reached(label)},
			State: func(_ context.Context, s goap.State) (goap.State, error) {
				return goap.State{"order": s["order"], "hold": s["hold"]}, nil
			},
			Save: map[string]string{receipt(label): receipt(label)},
		}),
		unsafe(ship, pack), alternative(ship, pack),
	}
}

// latency is the time for a request to reach the outside world, and for its reply to come back.
const latency = 20 * time.Millisecond

// before names the point at which a step has begun, and has had no effect. The step's own name is the point after it.
func before(step string) string { return "before_" + step }

// perform has its effect in the middle of its time, so that a fault may come on either side.
func perform(book ledger, step string) func(context.Context, goap.State) (goap.State, error) {
	return func(ctx context.Context, s goap.State) (goap.State, error) {
		order := s["order"].(string)
		if err := holdAt(ctx, book, s, before(step)); err != nil {
			return nil, err
		}
		time.Sleep(latency) // a request on its way cannot be called back
		book.add(order, step, called)
		if !book.read().happened(order, step) {
			return nil, qos.NotApplied(errors.New("the request was voided"))
		}
		time.Sleep(latency)
		return goap.State{receipt(step): true}, holdAt(ctx, book, s, step)
	}
}

// holdAt keeps an order at the point that its state names under "hold", until it is released or cut.
func holdAt(ctx context.Context, book ledger, s goap.State, point string) error {
	if s["hold"] != point {
		return nil
	}
	order := s["order"].(string)
	book.add(order, point, held)
	for !book.read().has(line{order: order, step: point, what: released}) {
		select {
		case <-ctx.Done():
			book.add(order, point, cut)
			return ctx.Err()
		case <-time.After(latency):
		}
	}
	return nil
}
