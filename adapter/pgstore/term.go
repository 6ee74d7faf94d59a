package pgstore

import (
	"context"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/goapher/goapher/graph"
)

// renewalsPerLease leaves time for two renewals to fail before a term lapses.
const renewalsPerLease = 5

// resignTimeout bounds the wait of Close for a database that does not answer.
const resignTimeout = time.Second

// A term is a stretch of time in which a store has kept its row in owners alive. It lapses a third of a lease before
// the database would let others take its runs, and is then over for good: the next lease begins another.
type term struct {
	store *Store
	owner int64
	// lasts ends when the term lapses.
	lasts  context.Context
	cancel context.CancelFunc

	mu       sync.Mutex
	leases   map[int64]*lease // by token
	deadline time.Time
	timer    *time.Timer
}

// newToken returns a number that is not 0, and that nobody else has.
func newToken() int64 { return 1 + rand.Int64N(math.MaxInt64) }

// currentTerm returns the store's term, or nil if it has none that lasts.
func (s *Store) currentTerm() *term {
	s.mu.Lock()
	t := s.term
	s.mu.Unlock()
	if t == nil || !t.check() {
		return nil
	}
	return t
}

// needTerm returns the store's term, and begins one if need be.
func (s *Store) needTerm() (*term, error) {
	if t := s.currentTerm(); t != nil {
		return t, nil
	}
	t, err, _ := s.beginning.Do("", func() (any, error) {
		if t := s.currentTerm(); t != nil {
			return t, nil
		}
		return s.beginTerm()
	})
	return t.(*term), err
}

func (s *Store) beginTerm() (*term, error) {
	t := &term{store: s, leases: map[int64]*lease{}}
	var sent time.Time
	err := s.retry(s.open, brief, func(ctx context.Context) error {
		t.owner, sent = newToken(), time.Now()
		_, err := once(ctx, s.control, pgx.RowTo[int64],
			s.qualify("INSERT INTO @.owners VALUES ($1, clock_timestamp(), $2::bigint * interval '1 microsecond')"), t.owner, s.opts.Lease.Microseconds())
		return err
	})
	if err != nil {
		return nil, err
	}
	t.lasts, t.cancel = context.WithCancel(s.open)
	t.extend(sent)
	s.mu.Lock()
	s.term = t
	s.mu.Unlock()
	s.spawn(t.keepRenewing)
	s.spawn(t.keepAuditing)
	s.listener.start()
	return t, nil
}

// extend moves the deadline on, counting from when a renewal was sent. The database counts from later than that.
func (t *term) extend(sent time.Time) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.deadline = sent.Add(t.store.opts.Lease * 2 / 3)
	if t.timer != nil {
		t.timer.Stop()
	}
	t.timer = time.AfterFunc(time.Until(t.deadline), func() { t.check() })
}

// check reports whether the term lasts. If not, its leases have been told. It does not rely on the timer, which may be
// the last thing to run in a process that was frozen.
func (t *term) check() bool {
	t.mu.Lock()
	lasts := t.lasts.Err() == nil && time.Now().Before(t.deadline)
	t.mu.Unlock()
	if !lasts {
		t.lapse()
	}
	return lasts
}

func (t *term) lapse() {
	t.mu.Lock()
	t.cancel()
	t.timer.Stop()
	t.mu.Unlock()
	for _, l := range t.held() {
		l.lose()
	}
}

// resign ends the term. Its row stays while it has leases, since their runs may still be at work.
func (t *term) resign() {
	t.lapse()
	if len(t.held()) == 0 {
		ctx, cancel := context.WithTimeout(context.Background(), resignTimeout)
		defer cancel()
		// If this fails, the row expires.
		_, _ = once(ctx, t.store.control, pgx.RowTo[int64], t.store.qualify("DELETE FROM @.owners WHERE id = $1"), t.owner)
	}
}

func (t *term) add(l *lease) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.leases[l.token] = l
}

func (t *term) remove(l *lease) {
	t.mu.Lock()
	defer t.mu.Unlock()
	delete(t.leases, l.token)
}

func (t *term) lease(token int64) *lease {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.leases[token]
}

func (t *term) held() []*lease {
	t.mu.Lock()
	defer t.mu.Unlock()
	return slices.Collect(maps.Values(t.leases))
}

func (t *term) keepRenewing() {
	s, interval := t.store, t.store.opts.Lease/renewalsPerLease
	for pause := interval; sleep(t.lasts, pause); {
		sent := time.Now()
		ctx, cancel := context.WithTimeout(t.lasts, interval)
		live, err := once(ctx, s.control, pgx.RowTo[bool], s.qualify("SELECT @.renew($1)"), t.owner)
		cancel()
		switch {
		case err != nil:
			pause = interval / 20
		case !live[0]:
			t.lapse()
		case t.check():
			t.extend(sent)
			pause = interval - time.Since(sent)
		}
	}
}

// heldRow is a row of the SQL function held.
type heldRow struct {
	ID     string
	Token  int64
	Signal graph.Signal
	Posted int64
}

// keepAuditing compares the leases that the database has for the term with those that the store knows. They differ
// after a request whose reply never came, and after a crash that lost the latest of them.
func (t *term) keepAuditing() {
	s := t.store
	for sleep(t.lasts, s.opts.Lease/renewalsPerLease) {
		missing := map[int64]*lease{}
		for _, l := range t.held() {
			if l.granted.Load() {
				missing[l.token] = l
			}
		}
		rows, err := query(t.lasts, s, brief, pgx.RowToStructByPos[heldRow], "SELECT * FROM @.held($1, false)", t.owner)
		if err != nil {
			continue
		}
		for _, row := range rows {
			_, known := missing[row.Token]
			if delete(missing, row.Token); !known && t.lease(row.Token) == nil {
				_, _ = s.releases.call(t.lasts, row.ID, claim{ID: row.ID, Token: row.Token}) // or the next audit does
			}
		}
		for _, l := range missing {
			if l.granted.Load() {
				l.lose()
			}
		}
	}
}

// poll passes on the signals and the news of events. After an error the next poll does so.
func (t *term) poll() {
	t.mu.Lock()
	idle := len(t.leases) == 0
	t.mu.Unlock()
	if idle {
		return
	}
	rows, _ := query(t.lasts, t.store, brief, pgx.RowToStructByPos[heldRow], "SELECT * FROM @.held($1, true)", t.owner)
	for _, row := range rows {
		if l := t.lease(row.Token); l != nil {
			l.tell(row.Signal, row.Posted)
		}
	}
}

// sleep reports whether the time has passed before ctx ended.
func sleep(ctx context.Context, d time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(d):
		return ctx.Err() == nil
	}
}
