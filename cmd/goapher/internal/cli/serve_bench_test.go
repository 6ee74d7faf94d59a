//go:build linux

package cli

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const (
	loadTasks, loadReaders, loadSubmitters = 10_000, 200, 8
	loadPollInterval                       = 10 * time.Millisecond
)

// loadDomain makes three requests of a service. The second is refused once, and retried after a backoff.
const loadDomain = `
name: load
goal: {c: true}
actions:
  - {name: a, effects: {a: true}, qos: RETRY, http: {url: "${env.SERVICE}/a"}}
  - name: b
    preconditions: {a: true}
    effects: {b: true}
    qos: {max_attempts: 3, idempotent: true, backoff_initial: %s}
    http: {url: "${env.SERVICE}/b/${call.attempt}"}
  - {name: c, preconditions: {b: true}, effects: {c: true}, qos: RETRY, http: {url: "${env.SERVICE}/c"}}
`

// BenchmarkServe submits tasks to a server in another process as fast as it takes them, while readers follow the
// stream and another client reads statuses. With the longer backoff, all the tasks are waiting at once.
func BenchmarkServe(b *testing.B) {
	service := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/b/1" {
			w.WriteHeader(http.StatusServiceUnavailable)
		}
	}))
	defer service.Close()
	for _, backoff := range []string{"1s", "90s"} {
		b.Run("backoff="+backoff, func(b *testing.B) {
			for b.Loop() {
				load(b, startServing(b, b.TempDir(), fmt.Sprintf(loadDomain, backoff), nil, "SERVICE="+service.URL))
			}
		})
	}
}

func load(b *testing.B, s *served) {
	var readers, submitters sync.WaitGroup
	for range loadReaders {
		stream, err := s.open("GET", "/api/v1/stream/queue", "")
		require.NoError(b, err)
		readers.Go(func() { assert.Equal(b, loadTasks, countEndings(stream), "a reader missed events") })
	}

	var ids [loadTasks]atomic.Pointer[string]
	var taken atomic.Int64
	for range loadSubmitters {
		submitters.Go(func() {
			for i := taken.Add(1) - 1; i < loadTasks; i = taken.Add(1) - 1 {
				ids[i].Store(new(s.ask("POST", "submit_task", `{"domain": "load"}`).ID))
			}
		})
	}
	done := make(chan struct{})
	go func() {
		submitters.Wait()
		readers.Wait()
		close(done)
	}()

	var reads []time.Duration
	for ticks, running := time.Tick(loadPollInterval), true; running; {
		select {
		case <-done:
			running = false
		case <-ticks:
			if id := ids[rand.N(min(taken.Load()+1, loadTasks))].Load(); id != nil {
				began := time.Now()
				s.text("GET", "/api/v1/task_status/"+*id, "")
				reads = append(reads, time.Since(began))
			}
		}
	}
	assert.Equal(b, servedAnswer{Completed: loadTasks}, s.ask("GET", "queue/summary", ""))
	s.stop()

	slices.Sort(reads)
	b.ReportMetric(reads[len(reads)/2].Seconds()*1e3, "p50-ms")
	b.ReportMetric(reads[len(reads)*99/100].Seconds()*1e3, "p99-ms")
	b.ReportMetric(float64(s.ProcessState.SysUsage().(*syscall.Rusage).Maxrss)*1024/1e6, "peak-MB")
	b.ReportMetric((s.ProcessState.UserTime() + s.ProcessState.SystemTime()).Seconds(), "server-cpu-s")
	assert.NotContains(b, strings.ToUpper(s.log.String()), "LEVEL=ERROR")
}

// countEndings reads a stream until every task has reached its goal, or an event is lost. It parses little, since it
// shares the machine with the server.
func countEndings(stream io.ReadCloser) (ended int) {
	defer stream.Close()
	events := bufio.NewScanner(stream)
	events.Buffer(make([]byte, 64<<10), 1<<20)
	events.Split(func(data []byte, _ bool) (int, []byte, error) {
		if end := bytes.LastIndex(data, []byte("\n\n")); end >= 0 {
			return end + 2, data[:end], nil
		}
		return 0, nil, nil
	})
	for ended < loadTasks && events.Scan() && !bytes.Contains(events.Bytes(), []byte("reset\n")) {
		ended += bytes.Count(events.Bytes(), []byte("goal_achieved"))
	}
	return ended
}
