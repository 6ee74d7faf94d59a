//go:build linux

package cli

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

const (
	stormDomain = `
name: waiting
goal: {paid: true}
actions:
  - {name: cards, group: cards, cost: 1, effects: {paid: true}, qos: RETRY, http: {url: "${env.SERVICE}/cards"}}
`
	secondProvider = `  - {name: bank, cost: 3, effects: {paid: true}, qos: RETRY, http: {url: "${env.SERVICE}/bank"}}
`
	cardsGroup = "groups: {cards: {rate: {calls: 50, per: 1s}, breaker: {failures: 5, cooldown: 2s}}}\n"
)

// cardProvider allows 50 calls in any second, answers in 10 ms, and is down for 20 s from its first request.
// Its second route, the bank's, always works.
type cardProvider struct {
	mu       sync.Mutex
	first    time.Time
	allowed  []time.Time
	requests int
	limited  int
	// bank holds when each of those requests came, from the first of all.
	bank []time.Duration
}

const outage = 20 * time.Second

func (p *cardProvider) status(path string) int {
	p.mu.Lock()
	defer p.mu.Unlock()
	now := time.Now()
	if p.first.IsZero() {
		p.first = now
	}
	if path == "/bank" {
		p.bank = append(p.bank, now.Sub(p.first))
		return http.StatusOK
	}
	switch p.requests++; {
	case now.Sub(p.first) < outage:
		return http.StatusServiceUnavailable
	case len(p.allowed) >= 50 && now.Sub(p.allowed[len(p.allowed)-50]) < time.Second:
		p.limited++
		return http.StatusTooManyRequests
	}
	p.allowed = append(p.allowed, now)
	return http.StatusOK
}

func (p *cardProvider) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	status := p.status(r.URL.Path)
	time.Sleep(10 * time.Millisecond)
	if status == http.StatusTooManyRequests {
		w.Header().Set("Retry-After", "1")
	}
	w.WriteHeader(status)
}

// BenchmarkOutage sends tasks to a provider that is down at first, through a server in another process. With one provider,
// 5,000 come at once, and the least possible time is 120 s. With two, 40 come each second for 40 s.
func BenchmarkOutage(b *testing.B) {
	for name, domain := range map[string]string{
		"no_group": stormDomain, "group": stormDomain + cardsGroup, "two_providers": stormDomain + secondProvider + cardsGroup,
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				provider := &cardProvider{}
				service := httptest.NewServer(provider)
				s, tasks := startServing(b, b.TempDir(), domain, nil, "SERVICE="+service.URL), 5000
				if strings.Contains(domain, secondProvider) {
					tasks = 1600
					s.submitEvery(25*time.Millisecond, tasks)
				} else {
					s.submitWaiting(tasks)
				}
				succeeded := s.awaitEnd(tasks)
				b.ReportMetric(time.Since(provider.first).Seconds(), "s")
				s.stop()
				service.Close()

				b.ReportMetric(float64(succeeded), "succeeded")
				b.ReportMetric(float64(provider.requests), "requests")
				b.ReportMetric(float64(provider.limited), "rate-limited")
				if n := len(provider.bank); n > 0 {
					b.ReportMetric(float64(n), "bank-requests")
					b.ReportMetric(provider.bank[n-1].Seconds(), "last-bank-s")
				}
			}
		})
	}
}

func (s *served) submitEvery(gap time.Duration, tasks int) {
	var submitters sync.WaitGroup
	for pace := time.Tick(gap); tasks > 0; tasks-- {
		<-pace
		submitters.Go(func() { s.text("POST", "/api/v1/submit_task", `{"domain": "waiting"}`) })
	}
	submitters.Wait()
}

func (s *served) awaitEnd(tasks int) (succeeded int) {
	var summary struct{ Completed, Failed int }
	for poll := time.Tick(250 * time.Millisecond); summary.Completed+summary.Failed < tasks; <-poll {
		require.NoError(s.tb, json.Unmarshal(s.text("GET", "/api/v1/queue/summary", ""), &summary))
	}
	return summary.Completed
}
