//go:build unix

package pgstore_test

import (
	"math/rand/v2"
	"testing"
	"time"

	"github.com/goapher/goapher/internal/testing/postgrestest"
)

// BenchmarkTakeover measures from kill -9 of a replica until another has begun its attempt again, with the default lease.
func BenchmarkTakeover(b *testing.B) {
	c := newCluster(b, postgrestest.Start(b, postgrestest.WithFsync()))
	c.lease = 0
	driver, o := c.join(c.server.URL()), c.place(reserve)
	c.awaitHeld(o)

	var longest time.Duration
	for b.Loop() {
		b.StopTimer()
		heir := c.join(c.server.URL())
		time.Sleep(rand.N(2 * time.Second)) // to any moment between two renewals
		b.StartTimer()

		killed := time.Now()
		driver.kill()
		c.await("the run is taken over", func() bool { return c.saw(line{heir.name, o.id, o.hold, held}) })
		driver, longest = heir, max(longest, time.Since(killed))
	}
	b.ReportMetric(longest.Seconds(), "longest-s")
}
