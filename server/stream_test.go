package server

import (
	"bufio"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/goapher/goapher/server/internal/view"
)

type sent struct{ id, name, data string }

// pipe is a connection with no buffer, so that its reader can be as slow as it likes.
type pipe struct {
	http.ResponseWriter
	to *io.PipeWriter
}

func (p pipe) Write(data []byte) (int, error) { return p.to.Write(data) }
func (pipe) Flush()                           {}

// follow returns a function that reads the stream's next event. At the stream's end, that is empty.
func (s site) follow(lastID string) func() sent {
	from, to := io.Pipe()
	s.t.Cleanup(func() {
		from.Close()
		pass(streamPace)
	})
	r := httptest.NewRequestWithContext(s.t.Context(), http.MethodGet, "http://localhost/api/v1/stream/queue", nil)
	r.RemoteAddr = "127.0.0.1:1"
	r.Header.Set("Last-Event-ID", lastID)
	go func() {
		defer to.Close()
		s.ServeHTTP(pipe{httptest.NewRecorder(), to}, r)
	}()
	lines := bufio.NewScanner(from)
	return func() (e sent) {
		for lines.Scan() && (lines.Text() != "" || e == sent{}) {
			field, value, _ := strings.Cut(lines.Text(), ": ")
			if into := map[string]*string{"id": &e.id, "event": &e.name, "data": &e.data}[field]; into != nil {
				*into = value
			}
		}
		return e
	}
}

// untilFinished returns the news of tasks, up to the end of one.
func untilFinished(t *testing.T, next func() sent) (news []sent, kinds []string) {
	for {
		e := next()
		require.Contains(t, []string{"task", "summary"}, e.name)
		var update view.Update
		require.NoError(t, json.Unmarshal([]byte(e.data), &update))
		if e.name == "task" {
			news, kinds = append(news, e), append(kinds, update.Kind)
		}
		if update.Status.Final() {
			return news, kinds
		}
	}
}

func TestTheStreamTellsOfATaskAndResumesFromAnyEvent(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := start(t, Config{}, quick())
		next := s.follow("")
		greeting := next()
		assert.JSONEq(t, `{"pending": 0, "in_progress": 0, "suspended": 0, "completed": 0, "failed": 0, "total": 0}`, greeting.data)
		s.add("quick")
		news, kinds := untilFinished(t, next)
		assert.Equal(t, strings.Fields("created started planned attempt_started attempt_finished attempt_started attempt_finished finished"), kinds)
		assert.Contains(t, next().data, `"completed":1`)

		for i, last := range append([]sent{greeting}, news[:len(news)-1]...) {
			rest, _ := untilFinished(t, s.follow(last.id))
			assert.Equal(t, news[i:], rest)
		}
		assert.Equal(t, "reset", start(t, Config{}).follow(news[0].id)().name, "another server cannot know what was missed")
		require.NoError(t, s.Shutdown(t.Context()))
		assert.Zero(t, next())
	})
}

func TestAStalledReaderHoldsUpNobodyAndIsToldWhatItMissed(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := start(t, Config{}, quick())
		stalled, lively := s.follow(""), s.follow("")
		lively()
		s.add("quick")
		untilFinished(t, lively)

		for range 3 * streamWindow >> 20 {
			s.feed.Publish("filler", strings.Repeat("x", 1<<20))
		}
		s.feed.Publish("filler", "")
		assert.Equal(t, []string{"summary", "reset", "summary"}, []string{stalled().name, stalled().name, stalled().name})
		pass(time.Second)
		s.add("quick")
		untilFinished(t, stalled)
	})
}

func TestReadersPastTheLimitAreTurnedAway(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := start(t, Config{})
		for range maxReaders {
			s.follow("")()
		}
		s.refuses(http.StatusTooManyRequests, "1000 readers", "GET /api/v1/stream/queue", "")
	})
}
