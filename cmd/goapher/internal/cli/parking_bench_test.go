//go:build linux

package cli

import (
	"bytes"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"regexp"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// waitingDomain makes a request that is refused once, and retried after a backoff.
const waitingDomain = `
name: waiting
goal: {done: true}
actions:
  - name: call
    effects: {done: true}
    qos: {max_attempts: 2, idempotent: true, backoff_initial: %v}
    http: {url: "${env.SERVICE}/${call.run_id}/${call.attempt}"}
`

// busyService refuses each task's first request, and notes how long the second was in coming.
type busyService struct {
	*httptest.Server
	mu      sync.Mutex
	refused map[string]time.Time
	waits   []time.Duration
	// requests gets a value for each.
	requests chan struct{}
}

func startBusyService(b *testing.B, tasks int) *busyService {
	s, mux := &busyService{refused: map[string]time.Time{}, requests: make(chan struct{}, 2*tasks)}, http.NewServeMux()
	mux.HandleFunc("/{task}/{attempt}", func(w http.ResponseWriter, r *http.Request) {
		s.mu.Lock()
		defer s.mu.Unlock()
		if task := r.PathValue("task"); r.PathValue("attempt") == "1" {
			s.refused[task] = time.Now()
			w.WriteHeader(http.StatusTooManyRequests)
		} else {
			s.waits = append(s.waits, time.Since(s.refused[task]))
		}
		s.requests <- struct{}{}
	})
	s.Server = httptest.NewServer(mux)
	b.Cleanup(s.Close)
	return s
}

func (s *busyService) await(requests int) {
	for range requests {
		<-s.requests
	}
}

func (s *served) memory(field string) float64 {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", s.Process.Pid))
	require.NoError(s.tb, err)
	kB, err := strconv.ParseFloat(string(regexp.MustCompile(field + `:\s+(\d+)`).FindSubmatch(status)[1]), 64)
	require.NoError(s.tb, err)
	return kB * 1024 / 1e6
}

// BenchmarkParkedMemory measures what tasks in a long backoff add to the memory of a server in another process.
func BenchmarkParkedMemory(b *testing.B) {
	for _, tasks := range []int{5000, 100_000} {
		b.Run(strconv.Itoa(tasks), func(b *testing.B) {
			for b.Loop() {
				service := startBusyService(b, tasks)
				s := startServing(b, b.TempDir(), fmt.Sprintf(waitingDomain, time.Hour), []string{"--queue-limit", strconv.Itoa(tasks)}, "SERVICE="+service.URL)
				idle := s.memory("VmRSS")
				s.submitWaiting(tasks)
				service.await(tasks)
				b.ReportMetric(s.memory("VmRSS")-idle, "added-MB")
				b.ReportMetric(s.memory("VmHWM")-idle, "peak-added-MB")
				s.stop()
			}
		})
	}
}

// BenchmarkParkedWake measures how late the retries of parked tasks reach a service, from a server that was restarted meanwhile.
func BenchmarkParkedWake(b *testing.B) {
	const tasks, backoff = 200, 10 * time.Second
	for b.Loop() {
		service, folder := startBusyService(b, tasks), b.TempDir()
		serve := func() *served {
			return startServing(b, folder, fmt.Sprintf(waitingDomain, backoff), nil, "SERVICE="+service.URL)
		}
		s, pace := serve(), time.Tick(20*time.Millisecond)
		for range tasks {
			<-pace
			s.text("POST", "/api/v1/submit_task", `{"domain": "waiting"}`)
		}
		service.await(tasks)
		s.stop()
		s = serve()
		service.await(tasks)
		s.stop()

		slices.Sort(service.waits)
		b.ReportMetric((service.waits[tasks/2]-backoff).Seconds()*1e3, "p50-late-ms")
		b.ReportMetric((service.waits[tasks-1]-backoff).Seconds()*1e3, "max-late-ms")
	}
}

// BenchmarkWaitingMemory measures what tasks that wait for an event add to the memory of a server in another process.
func BenchmarkWaitingMemory(b *testing.B) {
	const tasks = 100_000
	const domain = "{name: waiting, goal: {done: true}, actions: [{name: pickup, effects: {done: true}, await: {event: pickup, timeout: 48h}}]}"
	for b.Loop() {
		s := startServing(b, b.TempDir(), domain, []string{"--queue-limit", strconv.Itoa(tasks)})
		idle := s.memory("VmRSS")
		s.submitWaiting(tasks)
		for poll := time.Tick(time.Second); !bytes.Contains(s.text("GET", "/api/v1/queue/summary", ""), fmt.Appendf(nil, `"suspended":%d`, tasks)); {
			<-poll
		}
		b.ReportMetric(s.memory("VmRSS")-idle, "added-MB")
		b.ReportMetric(s.memory("VmHWM")-idle, "peak-added-MB")
		s.stop()
	}
}

func (s *served) submitWaiting(tasks int) {
	var submitters sync.WaitGroup
	var submitted atomic.Int64
	for range loadSubmitters {
		submitters.Go(func() {
			for submitted.Add(1) <= int64(tasks) {
				s.text("POST", "/api/v1/submit_task", `{"domain": "waiting"}`)
			}
		})
	}
	submitters.Wait()
}
