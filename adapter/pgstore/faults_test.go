//go:build unix

package pgstore_test

import (
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/goapher/goapher/graph/event"
	"github.com/goapher/goapher/internal/testing/postgrestest"
)

// holdEverywhere returns an order in the middle of each step that calls the outside world.
func (c *cluster) holdEverywhere() []*order {
	var orders []*order
	for _, point := range []string{reserve, before(charge), charge, weigh, before(label), label, before(ship), ship} {
		orders = append(orders, c.place(point))
	}
	c.awaitHeld(orders...)
	return orders
}

func (c *cluster) releaseAll(orders []*order) {
	for _, o := range orders {
		c.release(o)
	}
}

func (c *cluster) awaitCut(r *replica, o *order) {
	c.t.Helper()
	c.await(r.name+" cuts "+o.id+" short", func() bool { return c.saw(line{r.name, o.id, o.hold, cut}) })
}

// proveAlone has a replica take an order from start to end with no other to help it.
func (c *cluster) proveAlone(r *replica) {
	c.awaitEnd()
	for _, other := range c.answering() {
		if other != r {
			other.drain()
		}
	}
	c.place("")
	c.awaitEnd()
}

func TestFaultsAKilledReplicasRunsGoOnElsewhere(t *testing.T) {
	t.Parallel()
	c := newCluster(t, shared.Server(t))
	first := c.join(c.server.URL())
	orders := c.holdEverywhere()
	c.join(c.server.URL())

	first.kill()
	c.releaseAll(orders)
	c.audit()
	for _, o := range orders {
		for _, step := range unsafeSteps() {
			assert.Equal(t, o.hold != before(step), o.result.State[receipt(step)], "whether %s happened after a kill at %s", step, o.hold)
		}
	}
}

func TestFaultsAFrozenReplicaChangesNothingWhenItWakes(t *testing.T) {
	t.Parallel()
	c := newCluster(t, shared.Server(t))
	first := c.join(c.server.URL())
	orders := c.holdEverywhere()

	first.freeze()
	second := c.join(c.server.URL())
	for _, o := range orders { // when it wakes, some of its runs have ended, and the other replica is at work on the rest
		c.await(o.id+" is taken over", func() bool { return !o.unfinished() || c.saw(line{second.name, o.id, o.hold, held}) })
	}
	first.thaw()
	for _, o := range orders {
		c.awaitCut(first, o)
	}
	c.pass(shortLease / 4) // in which it tries to store how its attempts ended
	c.releaseAll(orders)
	c.proveAlone(first)
	c.audit()
}

func TestFaultsAReplicaThatIsCutOffStopsBeforeAnotherBegins(t *testing.T) {
	t.Parallel()
	c := newCluster(t, shared.Server(t))
	network := c.server.Proxy(t)
	first := c.join(network.URL())
	late := c.place(reserve)
	orders := c.holdEverywhere()
	c.awaitHeld(late)
	second := c.join(c.server.URL())

	restore := network.BlackHole()
	first.unreachable = true
	c.release(late) // its intent to charge goes into the hole, and arrives when the run has long been taken over
	for _, o := range orders {
		c.awaitCut(first, o)
		about := c.book.read().matching(line{order: o.id, step: o.hold})
		meanwhile := about[:slices.IndexFunc(about, line{what: cut}.matches)]
		assert.Empty(t, meanwhile.matching(line{writer: second.name}), "what the other replica did while the attempt went on")
	}
	c.releaseAll(orders)
	c.awaitEnd()

	restore()
	first.unreachable = false
	c.proveAlone(first)
	c.audit()
	assert.False(t, c.saw(line{first.name, late.id, charge, called}), "it charged with no stored intent")
}

func TestFaultsReplicasOutliveTheirDatabase(t *testing.T) {
	t.Parallel()
	c := newCluster(t, postgrestest.Start(t))
	c.join(c.server.URL())
	c.join(c.server.URL())

	for _, outage := range []struct {
		begin func()
		lasts time.Duration
	}{{c.server.Stop, 0}, {c.server.Crash, shortLease + time.Second}} {
		orders := c.holdEverywhere()
		outage.begin()
		c.releaseAll(orders) // their results cannot be stored
		c.replicas[0].send(request{Kind: startRequest, Order: c.place("").id})
		time.Sleep(outage.lasts)
		c.server.Restart(t)
	}
	c.audit()
}

func TestFaultsAWriteWhoseReplyIsLostCountsOnce(t *testing.T) {
	t.Parallel()
	c := newCluster(t, shared.Server(t))
	network := c.server.Proxy(t)
	c.join(network.URL())
	loseReply := func(function string, cause func()) {
		lost := network.CutAfter("." + function + "(")
		cause()
		c.await("a reply of "+function+" is lost", func() bool {
			select {
			case <-lost:
				return true
			default:
				return false
			}
		})
	}

	for _, function := range []string{"acquire", "append", "release", "post", "unpost"} { // a start calls the first three
		loseReply(function, func() { c.place("") })
	}
	for _, o := range c.holdEverywhere() {
		loseReply("append", func() { c.release(o) })
	}
	c.audit()
}

func TestFaultsAtRandom(t *testing.T) {
	t.Parallel()
	const faults, ordersEach = 16, 2
	random := rand.New(rand.NewPCG(1, 2))
	c := newCluster(t, shared.Server(t))
	for range 3 {
		c.join(c.server.URL())
	}

	var frozen []*replica
	for range faults {
		for range ordersEach {
			c.place("")
		}
		c.pass(time.Duration(random.Int64N(int64(400 * time.Millisecond))))
		victim := c.nextToCall()
		time.Sleep(time.Duration(random.Int64N(int64(latency))))
		if random.IntN(2) == 0 {
			victim.kill()
		} else {
			victim.freeze()
			frozen = append(frozen, victim)
		}
		if len(frozen) > 0 && random.IntN(3) == 0 { // some wake within their lease, and some long after
			frozen[0].thaw()
			frozen = frozen[1:]
		}
		if len(c.answering()) < 3 {
			c.join(c.server.URL())
		}
	}
	for _, r := range frozen {
		r.thaw()
	}
	c.audit()

	interrupted := 0
	for _, o := range c.orders {
		entries, err := c.store.Journal(t.Context(), o.id)
		require.NoError(t, err)
		for _, entry := range entries {
			if e, ok := entry.Event.(event.AttemptFinished); ok && e.Outcome == event.OutcomeUnknown {
				interrupted++
			}
		}
	}
	t.Logf("%d attempts of %d orders were interrupted", interrupted, len(c.orders))
	assert.Positive(t, interrupted, "no fault came during an attempt")
}

// nextToCall returns the next replica to call the outside world, as soon as it has.
func (c *cluster) nextToCall() (next *replica) {
	known := len(c.book.read())
	c.place("") // so that there is such a call
	c.await("a replica calls the outside world", func() bool {
		since := c.book.read()[known:]
		for _, r := range c.answering() {
			if since.has(line{writer: r.name, what: called}) {
				next = r
			}
		}
		return next != nil
	})
	return next
}
