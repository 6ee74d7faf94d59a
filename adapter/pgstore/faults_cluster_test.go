//go:build unix

package pgstore_test

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/goapher/goapher/adapter/pgstore"
	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/internal/testing/postgrestest"
)

const (
	shortLease = 2 * time.Second
	// patience bounds every wait. It only ends a test that has failed.
	patience = time.Minute
)

// A cluster is the replicas on one schema, with their client. The client repeats a request until it is acknowledged,
// and never after that, so an order whose start or event was lost never ends.
type cluster struct {
	t      testing.TB
	server *postgrestest.Server
	schema string
	lease  time.Duration
	book   ledger
	// store is the test's own, through which it only reads.
	store    *pgstore.Store
	replicas []*replica
	orders   []*order
	requests int
}

type order struct {
	id, hold string
	// early has the event sent before the order waits for it.
	early bool
	// result is the order as it was last read, and asked is when the latest request about it was sent.
	result *graph.Result
	asked  time.Time
}

func newCluster(t testing.TB, server *postgrestest.Server) *cluster {
	t.Helper()
	c := &cluster{t: t, server: server, schema: server.Schema(), lease: shortLease, book: ledger{filepath.Join(t.TempDir(), "ledger"), "test"}}
	require.NoError(t, os.WriteFile(c.book.path, nil, 0o600))
	c.store = open(t, server.URL(), pgstore.Options{Schema: c.schema})
	return c
}

// join returns when a new replica has opened the store at url.
func (c *cluster) join(url string) *replica {
	c.t.Helper()
	name := fmt.Sprint("replica", len(c.replicas)+1)
	r := startReplica(c.t, replicaConfig{Name: name, URL: url, Schema: c.schema, Ledger: c.book.path, Lease: c.lease})
	c.await(name+" is ready", func() bool { return c.saw(line{writer: name, step: readyRequest}) })
	c.replicas = append(c.replicas, r)
	return r
}

// place adds an order, which stops at the point hold, if that is not empty.
func (c *cluster) place(hold string) *order {
	o := &order{id: fmt.Sprint("order", len(c.orders)+1), hold: hold, early: len(c.orders)%2 == 1}
	c.orders = append(c.orders, o)
	return o
}

func (c *cluster) release(o *order) { c.book.add(o.id, o.hold, released) }

func (c *cluster) saw(pattern line) bool { return c.book.read().has(pattern) }

// await acts as the client until a condition holds.
func (c *cluster) await(what string, holds func() bool) {
	c.t.Helper()
	for deadline := time.Now().Add(patience); !holds(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			require.FailNow(c.t, "gave up waiting until "+what, c.describeUnfinished())
		}
		c.attend()
	}
}

// pass acts as the client for a time.
func (c *cluster) pass(d time.Duration) {
	end := time.Now().Add(d)
	c.await("the time has passed", func() bool { return time.Now().After(end) })
}

func (c *cluster) awaitHeld(orders ...*order) {
	c.t.Helper()
	for _, o := range orders {
		c.await(o.id+" is held in "+o.hold, func() bool { return c.saw(line{order: o.id, what: held}) })
	}
}

func (c *cluster) awaitEnd() {
	c.t.Helper()
	c.await("every order has ended", func() bool { return !slices.ContainsFunc(c.orders, (*order).unfinished) })
}

func (o *order) unfinished() bool { return o.result == nil || !o.result.Status.Final() }

// answering returns the replicas to which a load balancer would send requests.
func (c *cluster) answering() []*replica {
	return slices.DeleteFunc(slices.Clone(c.replicas), func(r *replica) bool { return r.ended || r.frozen || r.unreachable })
}

// attend sends each order's next request, to the replicas in turn.
func (c *cluster) attend() {
	const retryAfter = 300 * time.Millisecond
	replicas, replies := c.answering(), c.book.read().matching(line{what: acknowledged})
	for _, o := range c.orders {
		if !o.unfinished() || len(replicas) == 0 || time.Since(o.asked) < retryAfter {
			continue
		}
		o.asked = time.Now()
		if next, needed := c.nextRequest(o, replies); needed {
			replicas[c.requests%len(replicas)].send(next)
			c.requests++
		}
	}
}

func (c *cluster) nextRequest(o *order, replies lines) (next request, needed bool) {
	if !replies.has(line{order: o.id, step: startRequest}) {
		return request{Kind: startRequest, Order: o.id, Hold: o.hold}, true
	}
	result, err := graph.Load(c.t.Context(), c.store, o.id)
	require.NoError(c.t, err, "the start of %s was acknowledged", o.id)
	o.result = result

	switch {
	case !replies.has(line{order: o.id, step: signalRequest}) && (o.early || result.Status == graph.Waiting):
		return request{Kind: signalRequest, Order: o.id}, true
	case !replies.has(line{order: o.id, step: answerRequest}) && result.Status == graph.InDoubt:
		require.Equal(c.t, ship, result.Action, "%s is in doubt: %s", o.id, result.Reason)
		answer := graph.Answer{Question: result.Question, Decision: graph.NotApplied}
		if c.book.inquire(o.id, ship) {
			answer.Decision, answer.Values = graph.Applied, goap.State{receipt(ship): true}
		}
		return request{Kind: answerRequest, Order: o.id, Answer: answer}, true
	}
	return request{}, false
}

func (c *cluster) describeUnfinished() (text string) {
	for _, o := range c.orders {
		if o.unfinished() {
			result := cmp.Or(o.result, &graph.Result{})
			text += fmt.Sprintf("%s is %q (%s), with %v\n", o.id, result.Status, result.Reason, c.book.read().matching(line{order: o.id}))
		}
	}
	return text
}

// audit lets the orders end and the replicas stop, and then holds the store against the ledger.
func (c *cluster) audit() {
	t := c.t
	t.Helper()
	c.awaitEnd()
	for _, r := range c.answering() {
		r.drain()
	}

	book := c.book.read()
	for _, o := range c.orders {
		result, err := graph.Load(t.Context(), c.store, o.id)
		require.NoError(t, err, o.id)
		assert.Equal(t, o.result, result, "%s has changed since it ended", o.id)
		assert.Equal(t, graph.GoalAchieved, result.Status, "%s: %s", o.id, result.Reason)
		assert.Equal(t, o.id, result.State["code"], "the value of the event")
		for _, step := range unsafeSteps() {
			assert.LessOrEqual(t, len(book.matching(line{order: o.id, step: step, what: called})), 1, "calls of %s for %s", step, o.id)
			assert.Equal(t, book.happened(o.id, step), result.State[receipt(step)], "whether %s happened for %s", step, o.id)
		}
	}

	counts, err := c.store.Count(t.Context())
	require.NoError(t, err)
	assert.Equal(t, map[graph.Status]int{graph.GoalAchieved: len(c.orders)}, counts)
	listed, err := c.store.List(t.Context(), graph.Filter{Children: true, Statuses: []graph.Status{graph.GoalAchieved}})
	require.NoError(t, err)
	assert.Len(t, listed, 2*len(c.orders), "the orders, and one child of each")
}
