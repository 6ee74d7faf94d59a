package pgstore

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/jackc/pgx/v5"

	"github.com/goapher/goapher/graph"
)

const maxBatch = 256

// A batcher gathers the items that come while it sends those before. One that comes alone is sent at once.
type batcher[T any] struct {
	send func(items []T)

	mu      sync.Mutex
	waiting []*batch[T]
	sending bool
}

type batch[T any] struct {
	items []T
	sent  chan struct{}
}

// add returns a channel that is closed once the item has been sent.
func (b *batcher[T]) add(item T) <-chan struct{} {
	b.mu.Lock()
	defer b.mu.Unlock()
	if n := len(b.waiting); n == 0 || len(b.waiting[n-1].items) == maxBatch {
		b.waiting = append(b.waiting, &batch[T]{sent: make(chan struct{})})
	}
	last := b.waiting[len(b.waiting)-1]
	last.items = append(last.items, item)
	if !b.sending {
		b.sending = true
		go b.drain()
	}
	return last.sent
}

// whileIdle calls send in place of a batch, unless one is on its way. That spares its caller two switches of goroutine.
func (b *batcher[T]) whileIdle(send func()) (called bool) {
	b.mu.Lock()
	busy := b.sending
	b.sending = true
	b.mu.Unlock()
	if busy {
		return false
	}
	send()
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.sending = len(b.waiting) > 0; b.sending {
		go b.drain()
	}
	return true
}

func (b *batcher[T]) drain() {
	for next := b.next(); next != nil; next = b.next() {
		b.send(next.items)
		close(next.sent)
	}
}

func (b *batcher[T]) next() *batch[T] {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.sending = len(b.waiting) > 0; !b.sending {
		return nil
	}
	first := b.waiting[0]
	b.waiting = slices.Delete(b.waiting, 0, 1)
	return first
}

type outcome string

const (
	done    outcome = "done"
	refused outcome = "refused"
	exists  outcome = "exists"
	// expired means that the owner's time has passed. An append is still made, since nobody has taken its lease.
	expired outcome = "expired"
)

// reply is the SQL type of that name.
type reply struct {
	Outcome outcome
	Signal  graph.Signal
	Posted  int64
}

func scanReply(row pgx.CollectableRow) (r reply, err error) {
	err = row.Scan(&r.Outcome, &r.Signal, &r.Posted)
	return r, err
}

// A procedure is a SQL function that takes a batch of requests about runs. They share one round trip and one commit.
// It returns a row, an R, for each.
type procedure[R any] struct {
	store     *Store
	scan      pgx.RowToFunc[R]
	statement string
	args      []any // after the batch
	patience  patience
	batcher   batcher[*request[R]]
}

type request[R any] struct {
	id    string // as it is stored
	json  []byte
	reply R
	err   error
}

// procedure returns one that writes.
func (s *Store) procedure(call string, p patience, args ...any) *procedure[reply] {
	return newProcedure(s, scanReply, call, p, args...)
}

func newProcedure[R any](s *Store, scan pgx.RowToFunc[R], call string, p patience, args ...any) *procedure[R] {
	proc := &procedure[R]{store: s, scan: scan, statement: s.qualify("SELECT * FROM @." + call), args: args, patience: p}
	proc.batcher.send = func(requests []*request[R]) {
		ctx, cancel := context.WithTimeout(s.open, p.try)
		defer cancel()
		proc.send(ctx, requests)
	}
	return proc
}

// call makes a request, which must be safe to repeat. If its batch fails it goes on alone, so that it fails no other.
func (p *procedure[R]) call(ctx context.Context, id string, item any) (R, error) {
	return p.callWith(ctx, p.patience, id, item)
}

func (p *procedure[R]) callWith(ctx context.Context, patience patience, id string, item any) (R, error) {
	var none R
	data, err := json.Marshal(item)
	if err != nil {
		return none, err
	}
	var r *request[R]
	err = p.store.retry(ctx, patience, func(ctx context.Context) error {
		alone := r != nil
		if r = (&request[R]{id: id, json: data}); alone {
			p.send(ctx, []*request[R]{r})
			return r.err
		}
		if p.batcher.whileIdle(func() { p.send(ctx, []*request[R]{r}) }) {
			return r.err
		}
		select {
		case <-p.batcher.add(r):
			return r.err
		case <-ctx.Done():
			return ctx.Err()
		}
	})
	if err != nil {
		return none, err
	}
	return r.reply, nil
}

func (p *procedure[R]) send(ctx context.Context, requests []*request[R]) {
	slices.SortStableFunc(requests, func(a, b *request[R]) int { return strings.Compare(a.id, b.id) })
	var array strings.Builder
	separator := byte('[')
	for _, r := range requests {
		array.WriteByte(separator)
		array.Write(r.json)
		separator = ','
	}
	array.WriteByte(']')
	replies, err := oncePrepared(ctx, p.store.pool, p.scan, p.statement, append([]any{array.String()}, p.args...)...)
	if err != nil && len(requests) > 1 {
		err = fmt.Errorf("its batch failed: %s", err.Error()) // not wrapped: the cause may lie with another request
	}
	for i, r := range requests {
		if r.err = err; err == nil {
			r.reply = replies[i]
		}
	}
}
