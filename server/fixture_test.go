package server

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/goapher/goapher/adapter/sqlitestore"
	"github.com/goapher/goapher/domain"
	"github.com/goapher/goapher/goals"
	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/qos"
	"github.com/goapher/goapher/server/internal/view"
)

// A site is a server on a real database, and its caller. Most tests keep it in a synctest bubble.
type site struct {
	*Server
	t *testing.T
}

func openStore(t *testing.T) *sqlitestore.Store {
	store, err := sqlitestore.Open(t.Context(), filepath.Join(t.TempDir(), "runs.db"))
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, store.Close()) })
	return store
}

func start(t *testing.T, cfg Config, domains ...*domain.Domain) site {
	if cfg.Domains = domains; cfg.Store == nil {
		cfg.Store = openStore(t)
	}
	s, err := New(cfg)
	require.NoError(t, err)
	t.Cleanup(func() { _ = s.Shutdown(t.Context()) }) // that has ended, so it does not wait
	return site{s, t}
}

// send makes a request such as "POST /recover". headers holds names and values in turn.
func (s site) send(route, body string, headers ...string) *httptest.ResponseRecorder {
	method, path, _ := strings.Cut(route, " ")
	r := httptest.NewRequestWithContext(s.t.Context(), method, path, strings.NewReader(body))
	r.Host, r.RemoteAddr = "localhost:8080", "127.0.0.1:50000"
	r.Header.Set("Content-Type", "application/json")
	for i := 0; i < len(headers); i += 2 {
		r.Header.Set(headers[i], headers[i+1])
	}
	w := httptest.NewRecorder()
	s.ServeHTTP(w, r)
	return w
}

func call[T any](s site, route, body string, headers ...string) (answer T) {
	s.t.Helper()
	w := s.send(route, body, headers...)
	require.Equal(s.t, http.StatusOK, w.Code, "%s: %s", route, w.Body)
	require.NoError(s.t, json.Unmarshal(w.Body.Bytes(), &answer))
	return answer
}

// refuses checks that a request gets a problem with a status, which mentions something.
func (s site) refuses(status int, mention, route, body string, headers ...string) http.Header {
	s.t.Helper()
	w := s.send(route, body, headers...)
	require.Equal(s.t, status, w.Code, "%s: %s", route, w.Body)
	require.Equal(s.t, "application/problem+json", w.Header().Get("Content-Type"))
	require.Contains(s.t, w.Body.String(), mention)
	return w.Header()
}

const submitRoute = "POST /api/v1/submit_task"

func (s site) add(domain string) string {
	s.t.Helper()
	return call[view.Task](s, submitRoute, `{"domain": "`+domain+`"}`).ID
}

func (s site) status(id string) view.Task {
	s.t.Helper()
	return call[view.Task](s, "GET /api/v1/task_status/"+id, "")
}

func (s site) order(id, control, body string) view.Task {
	s.t.Helper()
	return call[view.Task](s, "POST /api/v1/tasks/"+id+"/"+control, body)
}

func (s site) counts() view.Summary { return call[view.Summary](s, "GET /api/v1/queue/summary", "") }

// pass lets time go by in a bubble, and all that can happen by then.
func pass(d time.Duration) {
	time.Sleep(d)
	synctest.Wait()
}

func progress(task view.Task) map[string]view.Progress {
	all := map[string]view.Progress{}
	for _, subtask := range task.Subtasks {
		all[subtask.ID] = subtask.Status
	}
	return all
}

type execute = func(context.Context, goap.State) (goap.State, error)

func takes(d time.Duration, err error) execute {
	return func(ctx context.Context, _ goap.State) (goap.State, error) {
		select {
		case <-time.After(d):
			return nil, err
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

func undoes(context.Context, goap.State) error { return nil }

// chain returns a domain whose actions follow each other, and each set a key of their own name.
func chain(name string, actions ...goap.ActionSpec) *domain.Domain {
	var last goap.Conditions
	for i := range actions {
		a := &actions[i]
		a.Preconditions, last = last, goap.Conditions{a.Name: true}
		if a.Effects == nil {
			a.Effects = goap.Effects{}
		}
		if a.Effects[a.Name] = true; a.Execute == nil {
			a.Execute = takes(0, nil)
		}
	}
	return &domain.Domain{Name: name, Actions: actions, Goal: goals.GoalSpec{Conditions: last}}
}

func quick() *domain.Domain {
	return chain("quick", goap.ActionSpec{Name: "a"}, goap.ActionSpec{Name: "b"})
}

// slow has two unsafe steps of 10 s.
func slow() *domain.Domain {
	return chain("slow",
		goap.ActionSpec{Name: "a", Qos: qos.FireOnce, Execute: takes(10*time.Second, nil), Compensate: undoes},
		goap.ActionSpec{Name: "b", Qos: qos.FireOnce, Execute: takes(10*time.Second, nil)})
}

// stubborn fails each minute, for an hour.
func stubborn() *domain.Domain {
	return chain("stubborn", goap.ActionSpec{Name: "a", Compensate: undoes}, goap.ActionSpec{
		Name: "b", Execute: takes(0, errors.New("connection refused")),
		Qos: qos.ActionQos{MaxAttempts: 60, Idempotent: true, Backoff: qos.Fixed, BackoffInitial: time.Minute},
	})
}

// shop is first in doubt, and then needs approval.
func shop() *domain.Domain {
	return chain("shop",
		goap.ActionSpec{Name: "reserve", Compensate: undoes},
		goap.ActionSpec{
			Name: "charge", Qos: qos.FireOnce, Effects: goap.Effects{"receipt": goap.Produced()}, Compensate: undoes,
			Execute: takes(0, qos.Unknown(errors.New("the line went dead"))),
		},
		goap.ActionSpec{Name: "ship", RequireApproval: true})
}

// detour's cheap route breaks half-way.
func detour() *domain.Domain {
	step := func(name, needs, gives string, cost float64, err error) goap.ActionSpec {
		a := goap.ActionSpec{Name: name, Effects: goap.Effects{gives: true}, Cost: cost, Execute: takes(0, err), Compensate: undoes}
		if needs != "" {
			a.Preconditions = goap.Conditions{needs: true}
		}
		return a
	}
	return &domain.Domain{Name: "detour", Goal: goals.GoalSpec{Conditions: goap.Conditions{"told": true}}, Actions: []goap.ActionSpec{
		step("book", "", "booked", 1, nil), step("fly", "booked", "landed", 1, errors.New("fog")), step("taxi", "landed", "there", 1, nil),
		step("drive", "", "there", 9, nil), step("tell", "there", "told", 1, nil),
	}}
}
