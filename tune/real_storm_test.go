package tune_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/goapher/goapher/domain"
	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/qos"
	"github.com/goapher/goapher/tune"
)

// strainedServer is strained(50) on the wall clock, which starts with its first request.
type strainedServer struct {
	mu       sync.Mutex
	first    time.Time
	taken    []time.Time
	requests int
}

func (s *strainedServer) status() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	now := time.Now()
	if s.requests++; s.requests == 1 {
		s.first = now
	}
	switch {
	case now.Sub(s.first) < 20*time.Second:
		return http.StatusServiceUnavailable
	case len(s.taken) >= 50 && now.Sub(s.taken[len(s.taken)-50]) < time.Second:
		return http.StatusTooManyRequests
	}
	s.taken = append(s.taken, now)
	return http.StatusOK
}

func (s *strainedServer) ServeHTTP(w http.ResponseWriter, _ *http.Request) {
	status := s.status()
	time.Sleep(10 * time.Millisecond)
	if status == http.StatusTooManyRequests {
		w.Header().Set("Retry-After", "1")
	}
	w.WriteHeader(status)
}

// BenchmarkRealStorm makes real runs with no group, and reports their figures beside the simulated ones.
// They have no store, so that the provider holds them back and the machine does not.
func BenchmarkRealStorm(b *testing.B) {
	const runs = 2000
	for b.Loop() {
		provider := &strainedServer{}
		server := httptest.NewServer(provider)
		file := fmt.Sprintf("{goal: {paid: true}, actions: [{name: charge, effects: {paid: true}, qos: RETRY, http: {url: %q}}]}", server.URL)
		dom, err := domain.Parse("storm.yaml", []byte(file), domain.Options{})
		require.NoError(b, err)
		g, err := graph.New(dom.Actions, dom.Config)
		require.NoError(b, err)

		var all sync.WaitGroup
		var succeeded atomic.Int64
		for range runs {
			all.Go(func() {
				if _, err := g.Invoke(b.Context(), dom.Goal, dom.State); err == nil {
					succeeded.Add(1)
				}
			})
		}
		all.Wait()
		server.Close()
		b.ReportMetric(time.Since(provider.first).Seconds(), "s")
		b.ReportMetric(float64(provider.requests), "requests")
		b.ReportMetric(float64(succeeded.Load()), "succeeded")

		simulated := simulate(b, charging(tune.AtOnce, strained(50), qos.GroupQos{}), runs)
		b.ReportMetric(simulated.Fleet.Time.Value.Seconds(), "simulated-s")
		b.ReportMetric(simulated.Fleet.Requests.Value, "simulated-requests")
		b.ReportMetric(runs*simulated.SuccessRate.Value, "simulated-succeeded")
	}
}
