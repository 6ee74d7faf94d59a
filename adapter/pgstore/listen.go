package pgstore

import (
	"context"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
)

// A store that holds leases looks for signals and events this often, in case it has missed a notification. Where it
// can have none, as behind a pooler, it looks more often.
const (
	pollInterval     = time.Second
	deafPollInterval = 50 * time.Millisecond
)

// A listener hears the notifications of the SQL function announce. They only save time: nothing relies on them.
type listener struct {
	store *Store
	// start begins to listen, once.
	start   func()
	hearing atomic.Bool
	polls   chan struct{}

	mu       sync.Mutex
	watchers map[*func()]struct{}
}

func newListener(s *Store) *listener {
	l := &listener{store: s, polls: make(chan struct{}, 1), watchers: map[*func()]struct{}{}}
	l.start = sync.OnceFunc(func() {
		s.spawn(l.keepListening)
		s.spawn(l.keepPolling)
	})
	return l
}

// WatchDue calls notify soon after a run has become due at once, until ctx ends. Behind a pooler it never does.
func (s *Store) WatchDue(ctx context.Context, notify func()) {
	l := s.listener
	l.mu.Lock()
	l.watchers[&notify] = struct{}{}
	l.mu.Unlock()
	context.AfterFunc(ctx, func() {
		l.mu.Lock()
		defer l.mu.Unlock()
		delete(l.watchers, &notify)
	})
	l.start()
}

func (l *listener) notified(_ *pgconn.PgConn, n *pgconn.Notification) {
	if n.Payload == l.store.opts.Schema {
		l.wake()
	} else if t := l.store.currentTerm(); t != nil && n.Payload == strconv.FormatInt(t.owner, 10) {
		l.poll()
	}
}

func (l *listener) wake() {
	l.mu.Lock()
	defer l.mu.Unlock()
	for notify := range l.watchers {
		(*notify)()
	}
}

// poll has the store look for signals and events now.
func (l *listener) poll() {
	select {
	case l.polls <- struct{}{}:
	default:
	}
}

func (l *listener) keepPolling() {
	for {
		interval := deafPollInterval
		if l.hearing.Load() {
			interval = pollInterval
		}
		select {
		case <-l.store.open.Done():
			return
		case <-l.polls:
		case <-time.After(interval):
		}
		if t := l.store.currentTerm(); t != nil {
			t.poll()
		}
	}
}

func (l *listener) keepListening() {
	for ctx := l.store.open; l.listen(ctx) != nil && sleep(ctx, maxBackoff); {
		l.hearing.Store(false)
	}
}

// listen returns when the connection fails, or at once and with no error if it leads to a pooler.
func (l *listener) listen(ctx context.Context) error {
	setup, cancel := context.WithTimeout(ctx, brief.try)
	defer cancel()
	conn, err := l.store.control.Acquire(setup)
	if err != nil {
		return err
	}
	defer conn.Release()
	if shared, err := pooled(setup, conn.Conn()); err != nil || shared {
		return err
	}
	pg := conn.Conn().PgConn()
	defer func() { _ = pg.Close(setup) }() // so that nobody else is given a connection that listens
	if _, err := conn.Exec(setup, "LISTEN goapher"); err != nil {
		return err
	}
	l.hearing.Store(true)
	l.poll()
	l.wake()
	for err == nil {
		err = awaitNotification(ctx, pg)
	}
	return err
}

// awaitNotification returns an error only if the connection is of no more use. After a silence it finds that out.
func awaitNotification(ctx context.Context, conn *pgconn.PgConn) error {
	silence, cancel := context.WithTimeout(ctx, brief.try)
	defer cancel()
	if err := conn.WaitForNotification(silence); silence.Err() == nil {
		return err
	}
	ping, cancel := context.WithTimeout(ctx, brief.try)
	defer cancel()
	return conn.Ping(ping)
}
