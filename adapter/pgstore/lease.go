package pgstore

import (
	"context"
	"encoding/json"
	"errors"
	"sync"
	"sync/atomic"

	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/graph/event"
	"github.com/goapher/goapher/internal/run/codec"
)

// A lease is a row of leases. Its token fences the appends: they are refused once another has the row.
type lease struct {
	term  *term
	id    string
	token int64
	// granted is true from when the database is known to have the row until it is asked to drop it.
	granted atomic.Bool

	appending sync.Mutex
	writes    int64
	// encoder is at the end of the journal. It is nil until a plan has been stored.
	encoder *codec.Codec
	// ended means that nothing more may be appended.
	ended bool

	mu         sync.Mutex
	notify     func(graph.Signal)
	told       graph.Signal
	toldPosted int64
	toldLost   bool
}

// claim is a request to take or give up a lease.
type claim struct {
	ID    string `json:"id"`
	Token int64  `json:"token"`
	Owner int64  `json:"owner,omitempty"`
}

// Acquire takes the lease on a run. It lasts for as long as the store can renew it.
func (s *Store) Acquire(ctx context.Context, id string, notify func(graph.Signal)) (graph.Lease, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	l, err := s.acquire(ctx, id, notify)
	if errors.Is(err, graph.ErrLeaseLost) {
		return s.acquire(ctx, id, notify) // in a new term
	}
	return l, err
}

func (s *Store) acquire(ctx context.Context, id string, notify func(graph.Signal)) (graph.Lease, error) {
	t, err := s.needTerm()
	if err != nil {
		return nil, err
	}
	l := &lease{term: t, id: id, token: newToken()}
	t.add(l)
	// To stop waiting would leave a lease that nobody holds until the next audit.
	r, err := s.acquires.call(context.WithoutCancel(ctx), escape(id), claim{escape(id), l.token, t.owner})
	switch r.Outcome {
	case refused:
		err = runError(id, graph.ErrLeased)
	case expired:
		t.lapse()
		err = runError(id, graph.ErrLeaseLost)
	}
	if err != nil {
		t.remove(l)
		return nil, err
	}
	l.mu.Lock()
	l.notify = notify
	l.mu.Unlock()
	l.granted.Store(true)
	l.tell(r.Signal, 0)
	t.check()
	return l, nil
}

func (l *lease) Release(ctx context.Context) error {
	l.appending.Lock()
	defer l.appending.Unlock()
	l.ended = true
	if !l.granted.Swap(false) {
		return nil
	}
	defer l.term.remove(l)
	r, err := l.term.store.releases.call(context.WithoutCancel(ctx), escape(l.id), claim{ID: escape(l.id), Token: l.token})
	l.tell(r.Signal, r.Posted)
	l.mu.Lock()
	defer l.mu.Unlock()
	l.notify = nil
	return err
}

// settledSignals returns, as JSON, the strongest signal that each status puts an end to.
func settledSignals() string {
	settled := map[graph.Status]graph.Signal{}
	for _, status := range event.Statuses() {
		if status.Final() {
			settled[status] = graph.SignalCancel
		} else if status.Suspended() {
			settled[status] = graph.SignalPause
		}
	}
	data, _ := json.Marshal(settled) // which cannot fail for this type
	return string(data)
}

// tell passes on a signal and the number of a posted event, where they are news to the holder.
func (l *lease) tell(signal graph.Signal, posted int64) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.notify == nil {
		return
	}
	if signal > l.told {
		l.told = signal
		l.notify(signal)
	}
	if posted > l.toldPosted {
		l.toldPosted = posted
		l.notify(graph.SignalEvent)
	}
}

// lose tells the holder that it can no longer count on the lease. It may still append, until another takes the run.
func (l *lease) lose() {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.notify != nil && !l.toldLost {
		l.toldLost = true
		l.notify(graph.SignalLost)
	}
}

// Signal leaves a signal for the live driver of a run, on any replica.
func (s *Store) Signal(ctx context.Context, id string, signal graph.Signal) (leased bool, err error) {
	r, err := s.signals.call(ctx, escape(id), struct {
		ID     string       `json:"id"`
		Signal graph.Signal `json:"signal"`
	}{escape(id), signal})
	if r.Outcome == done {
		s.listener.poll()
	}
	return r.Outcome == done, err
}
