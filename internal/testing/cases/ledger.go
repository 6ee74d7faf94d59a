package cases

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/qos"
)

// A Ledger is the outside world of a [Job]. It records the work that was truly done, whatever the run has heard of it.
type Ledger struct {
	// Posted, if set, is called after each new entry, with their number. Its error takes the place of the reply.
	Posted func(ctx context.Context, entries int) error

	mu sync.Mutex
	// entries has "pay" for an attempt that did its work, and "-pay" for an undo.
	entries []string
	// replies holds what was answered under each idempotency key.
	replies map[string]goap.State
}

// work is what an action does, given how often it has done so before. An error means that it did nothing.
type work func(ctx context.Context, s goap.State, earlier int) (goap.State, error)

// returning does the work, and returns the outputs in turn. The last is repeated.
func returning(outputs ...goap.State) work {
	return func(_ context.Context, _ goap.State, earlier int) (goap.State, error) {
		if len(outputs) == 0 {
			return nil, nil
		}
		return outputs[min(earlier, len(outputs)-1)], nil
	}
}

// failingFor fails for good in the named instance, and succeeds in the others.
func failingFor(instance string) work {
	return func(ctx context.Context, _ goap.State, _ int) (goap.State, error) {
		if graph.CallFrom(ctx).Action == instance {
			return nil, qos.Permanent(errBroken)
		}
		return nil, nil
	}
}

// idempotent completes an action whose service knows an idempotency key when it comes again.
func (l *Ledger) idempotent(a goap.ActionSpec, do work) goap.ActionSpec {
	a.Qos = idempotent(4)
	a.Execute = func(ctx context.Context, s goap.State) (goap.State, error) {
		if reply, known := l.lookUp(ctx); known {
			return reply, nil
		}
		return l.post(ctx, graph.CallFrom(ctx).Action, s, do)
	}
	return a
}

// unsafe completes an action whose service does the work again whenever it is called, but can be asked about a key.
func (l *Ledger) unsafe(a goap.ActionSpec, do work) goap.ActionSpec {
	a.Qos = quick(qos.AtMostOnce)
	a.Execute = func(ctx context.Context, s goap.State) (goap.State, error) {
		return l.post(ctx, graph.CallFrom(ctx).Action, s, do)
	}
	a.Reconcile = func(ctx context.Context, _ goap.State) (goap.State, bool, error) {
		reply, known := l.lookUp(ctx)
		return reply, known, nil
	}
	return a
}

// undoable gives an action an idempotent undo.
func (l *Ledger) undoable(a goap.ActionSpec) goap.ActionSpec {
	a.CompensateQos.BackoffInitial = time.Millisecond
	a.Compensate = func(ctx context.Context, s goap.State) (err error) {
		if _, known := l.lookUp(ctx); !known {
			_, err = l.post(ctx, "-"+graph.CallFrom(ctx).Action, s, returning())
		}
		return err
	}
	return a
}

func (l *Ledger) lookUp(ctx context.Context) (reply goap.State, known bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	reply, known = l.replies[graph.CallFrom(ctx).IdempotencyKey]
	return reply.Clone(), known
}

func (l *Ledger) post(ctx context.Context, entry string, s goap.State, do work) (goap.State, error) {
	reply, entries, err := l.record(ctx, entry, s, do)
	if err == nil && l.Posted != nil {
		err = l.Posted(ctx, entries)
	}
	return reply.Clone(), err
}

func (l *Ledger) record(ctx context.Context, entry string, s goap.State, do work) (reply goap.State, entries int, err error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if reply, err = do(ctx, s, count(l.entries, entry)); err != nil {
		return nil, 0, err
	}
	if l.replies == nil {
		l.replies = map[string]goap.State{}
	}
	l.entries, l.replies[graph.CallFrom(ctx).IdempotencyKey] = append(l.entries, entry), reply
	return reply, len(l.entries), nil
}

func (l *Ledger) read() []string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.Clone(l.entries)
}

func count(all []string, one string) (n int) {
	for _, other := range all {
		if other == one {
			n++
		}
	}
	return n
}
